/** Sends the run's reports to the clients that want them. */
import { topicOf, type RosMessage } from '../../core/ros/commands.ts';
import { commandMessages } from '../ros/recorded.ts';
import { logMessage, ROSOUT } from '../../core/ros/reports.ts';
import { TYPES } from './graph.ts';
import type { Sample } from './messages.ts';
import { Publication, type Peer } from './peer.ts';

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

  warn(text: string): void {
    this.#publish(ROSOUT.topic, logMessage(text, this.timeS));
  }

  /** As on a real graph, a viewer may subscribe to the commands. It gets them as the vehicle understood them. */
  echo(topic: string, row: Float64Array): void {
    for (const peer of this.#peers) {
      if (!peer.subscriptions.has(topic)) continue;
      for (const [kind, message] of commandMessages(row, this.timeS)) this.#publish(topicOf(kind), message, peer.id);
    }
  }

  #publish(topic: string, message: RosMessage, onlyTo?: number): void {
    const publication = new Publication(topic, TYPES.get(topic) ?? '', this.timeS, message);
    for (const peer of this.#peers) {
      if ((onlyTo === undefined || onlyTo === peer.id) && !peer.offer(publication)) this.#onDrop();
    }
  }
}
