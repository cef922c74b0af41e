/** Sends the run's reports to the clients that want them. */
import { COMMAND_KINDS, topicOf, type RosMessage } from '../../core/ros/commands.ts';
import { commandMessages } from '../ros/recorded.ts';
import { logMessage, ROSOUT } from '../../core/ros/reports.ts';
import { TYPES } from './graph.ts';
import type { Sample } from './messages.ts';
import { Publication, type Peer } from './peer.ts';

const COMMAND_TOPICS = COMMAND_KINDS.map((kind) => topicOf(kind));

export class Publisher {
  /** As of the newest sample. */
  timeS = 0;
  dbwEnabled = false;
  readonly #peers: ReadonlySet<Peer>;
  readonly #onDrop: () => void;

  constructor(peers: ReadonlySet<Peer>, onDrop: () => void) {
    this.#peers = peers;
    this.#onDrop = onDrop;
  }

  /** The topics that anyone has subscribed to. The run makes no other report. */
  wanted(): string[] {
    return [...new Set([...this.#peers].flatMap((peer) => [...peer.subscriptions.keys()]))];
  }

  sample({ timeS, dbwEnabled, messages }: Sample, onlyTo?: number): void {
    this.timeS = timeS;
    this.dbwEnabled = dbwEnabled;
    for (const [topic, message] of messages) this.#publish(topic, message, onlyTo);
  }

  log(text: string, level: 'info' | 'warn'): void {
    this.#publish(ROSOUT.topic, logMessage(text, this.timeS, level));
  }

  /** As on a real graph, a viewer may subscribe to the commands. It gets them as the vehicle understood them. */
  echo(row: Float64Array): void {
    if (!COMMAND_TOPICS.some((topic) => this.#isWanted(topic))) return;
    for (const [kind, message] of commandMessages(row, this.timeS)) this.#publish(topicOf(kind), message);
  }

  /** Hands a client's own message to those that subscribe to it. */
  passOn(topic: string, message: RosMessage): void {
    this.#offer(new Publication(topic, '', this.timeS, message));
  }

  #isWanted(topic: string): boolean {
    for (const peer of this.#peers) if (peer.subscriptions.has(topic)) return true;
    return false;
  }

  #publish(topic: string, message: RosMessage, onlyTo?: number): void {
    this.#offer(new Publication(topic, TYPES.get(topic) ?? '', this.timeS, message), onlyTo);
  }

  #offer(publication: Publication, onlyTo?: number): void {
    for (const peer of this.#peers) {
      if ((onlyTo === undefined || onlyTo === peer.id) && !peer.offer(publication)) this.#onDrop();
    }
  }
}
