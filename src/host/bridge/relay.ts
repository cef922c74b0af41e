/** Furrow's own way onto a ROS 2 graph: an rclpy node, python/furrow/relay.py, which it starts and feeds over pipes. */
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { InputError, messageOf } from '../../core/errors.ts';
import type { RosMessage } from '../../core/ros/commands.ts';
import { ROSOUT } from '../../core/ros/reports.ts';
import { invocationOf, PYTHON_CLIENT } from '../programs/environment.ts';
import type { Endpoint } from './endpoint.ts';
import { SHARED_GRAPH } from './join.ts';
import type { Peer } from './peer.ts';
import { operationOf, readFrames, writeFrame } from './relay-pipe.ts';
import { addressOf, confined, notesOn, planOf, whyUnready, type Greeting, type Ready } from './relay-setup.ts';
import { EMPTY_SURVEY, hasController, hintsOn, rivalIn, type Survey } from './relay-survey.ts';
import type { Transport } from './transport.ts';

const START_LIMIT_S = 60;
const RESTART_MS = 2000;
const GOODBYE_MS = 3000;
const KEPT_ERROR_CHARACTERS = 2000;
const PYTHON = process.platform === 'win32' ? 'python' : 'python3';

/** Resolves once the node is on the graph. If it dies later, it is started again. */
export async function startRelay(endpoint: Endpoint, isConfined: boolean): Promise<Transport> {
  let relay = new RelayProcess(endpoint, isConfined);
  const notes = notesOn(await relay.ready, isConfined, process.env);
  let death: string | null = null;
  let restart: NodeJS.Timeout | undefined;
  let closing = false;

  const revive = (why: string): void => {
    if (closing) return;
    death = `${why} Starting it again.`;
    restart = setTimeout(() => {
      relay = new RelayProcess(endpoint, isConfined);
      relay.ready.then(
        () => (death = null),
        () => undefined,
      );
      void relay.ended.then(revive);
    }, RESTART_MS);
  };
  void relay.ended.then(revive);

  return {
    status: () => ({
      mode: 'relay',
      address: addressOf(isConfined, process.env),
      trouble: death ?? rivalIn(relay.survey),
      caution: isConfined ? null : SHARED_GRAPH,
      notes,
      hints: hintsOn(relay.survey),
    }),
    close() {
      closing = true;
      clearTimeout(restart);
      return relay.close();
    },
  };
}

/** It ends when its input does, and so also when Furrow is killed. */
class RelayProcess {
  /** Rejects with an InputError that says what to do. */
  readonly ready: Promise<Ready>;
  /** Says how. */
  readonly ended: Promise<string>;
  survey = EMPTY_SURVEY;
  readonly #endpoint: Endpoint;
  readonly #child: ChildProcessWithoutNullStreams;
  #joined: { peer: Peer; ready: Ready } | null = null;

  constructor(endpoint: Endpoint, isConfined: boolean) {
    const { file, args, env } = invocationOf([PYTHON, '-m', 'furrow.relay']);
    this.#endpoint = endpoint;
    this.#child = spawn(file, args, {
      env: isConfined ? confined(env) : env,
      // Python imports from its working folder, and DDS reads settings there.
      cwd: PYTHON_CLIENT,
      // Ctrl-C is for Furrow, which has last words to send.
      detached: process.platform !== 'win32',
    });
    this.#child.stdin.on('error', () => undefined);
    this.ended = endOf(this.#child).finally(() => {
      this.survey = EMPTY_SURVEY;
      if (this.#joined) endpoint.detach(this.#joined.peer);
    });
    writeFrame(this.#child.stdin, JSON.stringify(planOf(isConfined)));
    this.ready = this.#listen().catch(async (error: unknown) => {
      this.#child.kill('SIGKILL');
      await this.ended;
      throw new InputError([{ key: 'bridge.relay', message: messageOf(error) }]);
    });
  }

  async close(): Promise<void> {
    const timer = setTimeout(() => this.#child.kill('SIGKILL'), GOODBYE_MS);
    this.#child.stdin.end();
    await this.ended;
    clearTimeout(timer);
  }

  #listen(): Promise<Ready> {
    const { promise, resolve, reject } = Promise.withResolvers<Ready>();
    const late = `The relay did not start in ${START_LIMIT_S} s. See that "${PYTHON} -c 'import rclpy'" works and prints nothing.`;
    const timer = setTimeout(reject, 1000 * START_LIMIT_S, new Error(late));
    void this.ended.then((why) => reject(new Error(why)));
    readFrames(this.#child.stdout, (frame) => {
      if (this.#joined) return this.#endpoint.receive(this.#joined.peer, () => this.#read(frame));
      const greeting = JSON.parse(frame.toString()) as Greeting;
      if (greeting.op !== 'ready') return reject(new Error(whyUnready(greeting, process.env)));
      this.#join(greeting);
      resolve(greeting);
    });
    return promise.finally(() => clearTimeout(timer));
  }

  #join(ready: Ready): void {
    const { stdin } = this.#child;
    const wire = {
      get bufferedAmount(): number {
        return stdin.writableLength;
      },
      send: (frame: string | Uint8Array): void => writeFrame(stdin, frame),
      terminate: (): void => void this.#child.kill('SIGKILL'),
    };
    this.#joined = { peer: this.#endpoint.attach(wire, 'the relay', 'relay'), ready };
    this.#want(ROSOUT.topic);
  }

  /** Null for what is not the endpoint's business. */
  #read(frame: Buffer): RosMessage | null {
    const operation = operationOf(frame);
    if (operation.op !== 'graph') return operation;
    const { peer } = this.#joined!;
    const before = this.survey.listeners;
    this.survey = operation as unknown as Survey;
    const isAlone = rivalIn(this.survey) === null;
    for (const [topic, count] of Object.entries(this.survey.listeners)) {
      // The log is latched, for those who come later.
      if (topic === ROSOUT.topic) continue;
      if (count === 0 || !isAlone) this.#endpoint.unsubscribe(peer, topic);
      else if (count > (before[topic] ?? 0) || !peer.subscriptions.has(topic)) this.#want(topic);
    }
    this.#endpoint.sawWriters(peer, hasController(this.survey));
    return null;
  }

  #want(topic: string): void {
    const { peer, ready } = this.#joined!;
    this.#endpoint.subscribe(peer, topic, undefined, 0, ready.translated.includes(topic) ? 'python' : 'cdr');
  }
}

function endOf(child: ChildProcessWithoutNullStreams): Promise<string> {
  let errors = '';
  child.stderr
    .setEncoding('utf8')
    .on('data', (text: string) => (errors = (errors + text).slice(-KEPT_ERROR_CHARACTERS)));
  return new Promise((resolve) => {
    child.on('error', ({ message }) =>
      resolve(`The relay needs ${PYTHON} and ROS 2, and ${PYTHON} could not be started (${message}).`),
    );
    child.on('close', (code, signal) => {
      const lastWords = errors.trim().split('\n').slice(-3).join('\n');
      resolve(
        signal ? `The relay was ended by ${signal}.` : `The relay exited with code ${code}.\n${lastWords}`.trim(),
      );
    });
  });
}
