/** A program's process, as the simulating thread sees it: every call blocks, and none for long. */
import { existsSync, ftruncateSync, readSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import { threadUrl } from '../threads.ts';
import { invocationOf } from './environment.ts';
import type { News, StartOrder } from './keeper-messages.ts';
import type { Launch } from './launch.ts';
import { nodesInvocation } from './nodes.ts';
import { isTrusted } from './trust.ts';

/** The keeper answers at once, unless it is broken. */
const KEEPER_LIMIT_MS = 30_000;
const READ_BYTES = 2 ** 16;
/** Its standard error is emptied at this size. What it wrote there faster than it was read is lost. */
const MAX_ERROR_BYTES = 4 * 2 ** 20;

const NOTHING = Buffer.alloc(0);

let keeper: Worker | null = null;

export class Child {
  readonly #port: MessagePort;
  readonly #sent = new Int32Array(new SharedArrayBuffer(4));
  readonly #pipes: News & { kind: 'started' };
  readonly #buffer = Buffer.allocUnsafe(READ_BYTES);
  #received = 0;
  #unwritten: Buffer = NOTHING;
  #errorBytes = 0;
  #exit: (News & { kind: 'exited' }) | null = null;
  #drained = false;

  /** Throws an Error that says why, if it cannot be started. */
  constructor(launch: Launch) {
    if (!isTrusted(launch.folder))
      throw new Error(`You have not trusted ${launch.folder}. Run the scenario by itself first.`);
    const invocation = launch.nodes ? nodesInvocation(launch, launch.nodes) : invocationOf(launch.command);
    const { port1, port2 } = new MessageChannel();
    const order: StartOrder = { ...invocation, folder: launch.cwd, port: port2, sent: this.#sent };
    this.#port = port1;
    keeper ??= new Worker(threadUrl(import.meta.url, 'keeper'));
    keeper.unref();
    keeper.postMessage(order, [port2]);
    const news = this.#news(KEEPER_LIMIT_MS);
    if (news?.kind !== 'started') throw new Error(whyUnstarted(invocation.file, launch.cwd, news));
    this.#pipes = news;
  }

  /** How it ended, once it has and all that it wrote has been read. */
  get ending(): string | null {
    if (!this.#drained) return null;
    const { code, signal } = this.#exit!;
    return signal ? `It was ended by ${signal}` : `It exited with code ${code}`;
  }

  /** What does not fit the pipe goes with later reads. */
  write(text: string): void {
    this.#unwritten = Buffer.from(text);
    this.#flush();
  }

  /** Its next output, which is valid until the next call. It is empty if a tick came first. */
  read(): Buffer {
    this.#flush();
    if (!this.#exit) {
      const news = this.#news(0);
      if (news?.kind === 'exited') this.#exit = news;
    }
    const length = readSync(this.#pipes.fromProgram, this.#buffer);
    const bytes = this.#buffer.subarray(0, length);
    const output = bytes.includes(0) ? Buffer.from(bytes.filter((byte) => byte !== 0)) : bytes;
    this.#drained = this.#exit !== null && output.length === 0;
    return output;
  }

  /** What it has written on standard error since the last call. */
  readErrors(take: (bytes: Buffer) => void): void {
    const { errors } = this.#pipes;
    for (let length; (length = readSync(errors, this.#buffer, 0, READ_BYTES, this.#errorBytes)) > 0;) {
      take(this.#buffer.subarray(0, length));
      if ((this.#errorBytes += length) < MAX_ERROR_BYTES) continue;
      return ftruncateSync(errors, (this.#errorBytes = 0));
    }
  }

  /** Ends its input, and returns once it is gone. Unless `gently`, it is given no time to finish. */
  close(gently: boolean): void {
    this.#port.postMessage(gently);
    while (this.#news(KEEPER_LIMIT_MS)?.kind === 'exited');
    this.#port.close();
  }

  #flush(): void {
    if (this.#unwritten.length === 0) return;
    try {
      this.#unwritten = this.#unwritten.subarray(writeSync(this.#pipes.toProgram, this.#unwritten));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
    }
  }

  #news(waitMs: number): News | null {
    if (waitMs > 0) Atomics.wait(this.#sent, 0, this.#received, waitMs);
    if (Atomics.load(this.#sent, 0) === this.#received) return null;
    this.#received++;
    return receiveMessageOnPort(this.#port)!.message as News;
  }
}

function whyUnstarted(file: string, folder: string, news: News | null): string {
  if (news?.kind !== 'unstarted') return 'Furrow could not start the thread that keeps programs.';
  if (!existsSync(folder))
    return `Its folder, ${folder}, is gone. Run the scenario from where it is now, or mend controller.folder.`;
  if (news.code === 'EACCES')
    return `"${file}" may not be run. Make it executable, or put its interpreter first in controller.command.`;
  if (news.code !== 'ENOENT') return `"${file}" could not be started: ${news.message}.`;
  const remedy = existsSync(join(folder, file))
    ? `To run the file of that name, write "./${file}" if it is executable, or put its interpreter first.`
    : /\s/.test(file)
      ? 'No shell reads controller.command, so give each word by itself, as in ["python3", "follower.py"].'
      : 'Install it, or give its whole path in controller.command.';
  return `"${file}" was not found. ${remedy}`;
}
