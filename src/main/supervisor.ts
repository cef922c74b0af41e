import { once } from 'node:events';
import { join } from 'node:path';
import { app, MessageChannelMain, utilityProcess, type MessagePortMain, type UtilityProcess } from 'electron';
import type { FileGrant } from '../protocol/desktop.ts';
import { SERVICE_NAME, type FromService, type ToService } from '../protocol/supervision.ts';
import { Deaths } from './deaths.ts';
import type { Log } from './log.ts';

const QUIT_DEADLINE_MS = 5000;
const DEATH_WINDOW_MS = 10_000;

interface Owner {
  readonly log: Log;
  /** What a new process must be told that its predecessor knew. */
  grants(): readonly FileGrant[];
  trustedFolders(): readonly string[];
  askTrust(folder: string, command: readonly string[]): Promise<boolean>;
  restarted(reason: string): void;
  gaveUp(reason: string): void;
}

/** Keeps one service process alive until the app quits. */
export class ServiceSupervisor {
  readonly #owner: Owner;
  readonly #awaitedGrants = new Map<string, PromiseWithResolvers<void>>();
  readonly #deaths = new Deaths(DEATH_WINDOW_MS);
  #process: UtilityProcess | undefined;
  #quitting = false;

  constructor(owner: Owner) {
    this.#owner = owner;
  }

  start(): void {
    const child = utilityProcess.fork(join(import.meta.dirname, 'service.js'), [], {
      serviceName: SERVICE_NAME,
      stdio: 'pipe',
      env: { ...process.env, NODE_COMPILE_CACHE: join(app.getPath('userData'), 'Node Code Cache') },
    });
    this.#process = child;
    for (const output of [child.stdout, child.stderr]) {
      output?.on('data', (text: Buffer) => this.#owner.log.write('service', text.toString()));
    }

    let lastWords: string | undefined;
    child.on('message', (message: FromService) => {
      if (message.type === 'failed') lastWords = message.message;
      else if (message.type === 'ask-trust') void this.#askTrust(message);
      else this.#awaitedGrants.get(message.token)?.resolve();
    });
    child.on('exit', (code) => this.#exited(lastWords ?? `it was killed or crashed, with exit code ${code}`));
    for (const grant of this.#owner.grants()) this.send({ type: 'grant', grant });
    for (const folder of this.#owner.trustedFolders()) this.send({ type: 'trust', folder, trusted: true });
  }

  send(message: ToService, ports?: MessagePortMain[]): void {
    this.#process?.postMessage(message, ports);
  }

  /** Opens a new line to the service, and returns the window's end of it. */
  connect(): MessagePortMain {
    const { port1, port2 } = new MessageChannelMain();
    this.send({ type: 'connect' }, [port1]);
    return port2;
  }

  /** Resolves once the service knows the token. The window's calls travel on another line and could overtake it. */
  async share(grant: FileGrant): Promise<void> {
    const acknowledged = this.#awaitedGrants.get(grant.token) ?? Promise.withResolvers<void>();
    this.#awaitedGrants.set(grant.token, acknowledged);
    this.send({ type: 'grant', grant });
    await acknowledged.promise;
    this.#awaitedGrants.delete(grant.token);
  }

  /** Lets the service save and exit, and kills it if that takes too long. */
  async stop(): Promise<void> {
    this.#quitting = true;
    const child = this.#process;
    if (!child) return;
    this.send({ type: 'quit' });
    try {
      await once(child, 'exit', { signal: AbortSignal.timeout(QUIT_DEADLINE_MS) });
    } catch {
      this.#owner.log.write('main', 'The simulation process did not quit in time, and was killed');
      if (child.pid) process.kill(child.pid, 'SIGKILL');
    }
  }

  async #askTrust({ folder, command }: FromService & { type: 'ask-trust' }): Promise<void> {
    this.send({ type: 'trust', folder, trusted: await this.#owner.askTrust(folder, command) });
  }

  #exited(reason: string): void {
    this.#process = undefined;
    if (this.#quitting) return;
    this.#owner.log.write('main', `The simulation process stopped: ${reason}`);

    if (this.#deaths.isOneTooMany()) return this.#owner.gaveUp(reason);
    this.start();
    this.#owner.restarted(reason);
  }
}
