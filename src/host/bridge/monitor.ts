/** Watches what controllers send, for each topic's figures and for the usual mistakes. */
import { BrakeCmdType, GEAR_NAMES, SteeringCmdType } from '../../core/vehicle/command.ts';
import type { Hint, TopicStatus } from '../../protocol/bridge.ts';
import {
  isStreamed,
  NAMESPACE,
  OBEYED_TYPES,
  topicOf,
  type CommandKind,
  type RosMessage,
  type StreamedKind,
} from '../../core/ros/commands.ts';
import { sharedClockS } from './messages.ts';
import type { Peer } from './peer.ts';

const RATE_WINDOW_S = 2;
const KEPT_STAMPS = 256;
/** A hint about a habit waits for this many messages. */
const EVIDENCE = 15;
/** Full lock of a Polaris's steering wheel, in radians. */
const FULL_LOCK_RAD = 10.5;
/** A controller that steers in degrees does not let the vehicle stray this far without turning the wheel. */
const FAR_OFF_M = 1;
/** Long enough for a ROS graph to find a new node. */
const PATIENCE_S = 3;
const MAX_NOTES = 10;

const UNITS: Readonly<Record<StreamedKind, Readonly<Record<number, string>>>> = {
  steering: { 1: 'Nm', 2: 'deg', 3: '1/m', 4: 'rad/s', 14: '%' },
  brake: { 1: 'bar', 2: 'Nm', 13: '% raw', 14: '%' },
  throttle: { 13: '% raw', 14: '%' },
  ulc: { 1: 'm/s', 2: 'm/s²' },
};

class Topic {
  count = 0;
  worstGapS = 0;
  latest: RosMessage = {};
  /** The largest and the least value that were not zero, by size, for the type that is being sent. */
  largest = 0;
  least = Infinity;
  type = 0;
  /** Messages that asked for something, and those of them that had `enable` true. An idle command asks for nothing. */
  asking = 0;
  enabling = 0;
  askingWhileEnabled = 0;
  /** The newest arrivals, oldest first. */
  stampsS: number[] = [];
  /** The last two clients to write, newest first, and when they last took turns. */
  writers = [0, 0];
  contestedS = -Infinity;

  rateHz(nowS: number): number {
    const recent = this.stampsS.filter((stampS) => stampS > nowS - RATE_WINDOW_S);
    const spanS = recent[recent.length - 1] - recent[0];
    return spanS > 0 ? (recent.length - 1) / spanS : 0;
  }

  medianGapS(): number {
    const gapsS = this.stampsS.slice(1).map((stampS, i) => stampS - this.stampsS[i]);
    return gapsS.length < EVIDENCE - 1 ? 0 : gapsS.slice(-EVIDENCE).sort((a, b) => a - b)[EVIDENCE >> 1];
  }
}

export class Monitor {
  readonly #lockstep: boolean;
  readonly #timeoutS: number;
  readonly #topics = new Map<CommandKind, Topic>();
  readonly #notes = new Map<string, string>();
  /** Gaps count only between arrivals that both came after this. */
  #runningSinceS = -Infinity;
  readonly #beganS = sharedClockS();
  #everEnabled = false;
  #steps = 0;
  /** The least and the present distance from the route, since drive-by-wire was enabled. */
  readonly #offRouteM = { least: Infinity, now: 0 };

  constructor(lockstep: boolean, timeoutS: number) {
    this.#lockstep = lockstep;
    this.#timeoutS = timeoutS;
  }

  setPaused(paused: boolean, nowS: number): void {
    this.#runningSinceS = paused ? Infinity : nowS;
  }

  stepped(dbwEnabled: boolean, offRouteM = 0): void {
    if (dbwEnabled)
      Object.assign(this.#offRouteM, { least: Math.min(this.#offRouteM.least, offRouteM), now: offRouteM });
    this.#steps++;
    this.#everEnabled ||= dbwEnabled;
  }

  /** A mistake that was seen once, and stays on show. */
  note(id: string, text: string): void {
    if (this.#notes.size < MAX_NOTES) this.#notes.set(id, text);
  }

  arrived(kind: CommandKind, message: RosMessage, client: number, stampS: number): void {
    let topic = this.#topics.get(kind);
    if (!topic) this.#topics.set(kind, (topic = new Topic()));
    const previousS = topic.stampsS.at(-1) ?? NaN;
    // A controller that was restarted is a new client, and its absence was no gap in its sending.
    const isSameWriter = client === topic.writers[0];
    if (previousS >= this.#runningSinceS && isSameWriter)
      topic.worstGapS = Math.max(topic.worstGapS, stampS - previousS);
    if (client === topic.writers[1]) topic.contestedS = stampS;
    if (!isSameWriter) topic.writers = [client, topic.writers[0]];
    if (topic.stampsS.push(stampS) === 2 * KEPT_STAMPS) topic.stampsS = topic.stampsS.slice(KEPT_STAMPS);
    topic.count++;
    topic.latest = message;
    const [type, size] = [Number(message.cmd_type ?? 0), Math.abs(Number(message.cmd)) || 0];
    if (type === 0 && size === 0) return;
    if (type !== topic.type) Object.assign(topic, { type, largest: 0, least: Infinity });
    if (size > 0) [topic.largest, topic.least] = [Math.max(topic.largest, size), Math.min(topic.least, size)];
    topic.asking++;
    if (this.#everEnabled) topic.askingWhileEnabled++;
    if (message.enable === true) topic.enabling++;
  }

  topics(nowS: number): TopicStatus[] {
    return [...this.#topics].map(([kind, topic]) => ({
      name: topicOf(kind),
      count: topic.count,
      rateHz: topic.rateHz(nowS),
      worstGapMs: isStreamed(kind) && !this.#lockstep ? 1000 * topic.worstGapS : null,
      latest: describe(kind, topic.latest),
    }));
  }

  /** `graph` is the peer that stands for a ROS graph, if there is one. */
  hints(nowS: number, graph?: Peer): Hint[] {
    const streams = [...this.#topics].filter(
      (entry): entry is [StreamedKind, Topic] => isStreamed(entry[0]) && entry[1].count >= EVIDENCE,
    );
    const found = [...this.#notes];
    for (const [kind, topic] of streams) {
      for (const [id, text] of this.#habits(kind, topic, nowS, graph))
        found.push([`${id}:${kind}`, `${topicOf(kind)} ${text}`]);
    }
    if (
      graph &&
      nowS - Math.max(graph.connectedS, this.#beganS) > PATIENCE_S &&
      ![...this.#topics.keys()].some(isStreamed)
    ) {
      const text =
        graph.kind === 'relay'
          ? `The relay is on the graph, and no command has come. Is your node running, with the settings above, and publishing under ${NAMESPACE}?`
          : `Furrow has joined the server, and no command has come. Is your node running, with the server's ROS_DOMAIN_ID, and publishing under ${NAMESPACE}? Has the server got ds_dbw_msgs?`;
      found.push(['no-command', text]);
    }
    if (streams.length > 0 && this.#lockstep && this.#steps === 0) {
      found.push(['never-stepped', 'Commands arrive, but in lockstep nothing moves until /furrow/step is called.']);
    } else if (streams.length > 0 && this.#steps > EVIDENCE && !this.#everEnabled) {
      const remedy = `Publish {} on ${topicOf('enable')} once, or press Enable in the Connection panel.`;
      found.push([
        'never-enabled',
        `Commands arrive, but drive-by-wire was never enabled, so it ignores them. ${remedy}`,
      ]);
    }
    return found.map(([id, text]) => ({ id, text }));
  }

  *#habits(kind: StreamedKind, topic: Topic, nowS: number, graph?: Peer): Generator<[id: string, text: string]> {
    const { type } = topic;
    const [largest, gapS] = [Number(topic.largest.toPrecision(3)), topic.medianGapS()];
    if (kind === 'steering' && type === SteeringCmdType.angle && this.#looksLikeRadians(topic)) {
      yield ['radians', `never passes ${largest}. If that is radians, send degrees of the steering wheel instead.`];
    }
    if (kind !== 'ulc' && type === BrakeCmdType.percent && largest > 0 && largest <= 1) {
      yield ['fraction', `never passes ${largest}. Percent runs from 0 to 100, not from 0 to 1.`];
    }
    if (!this.#lockstep && gapS > 0.8 * this.#timeoutS) {
      const timeout = `the ${Math.round(1000 * this.#timeoutS)} ms timeout`;
      const remedy = graph
        ? `If your node sends at 50 Hz, ROS or ${graph.kind === 'relay' ? 'the relay' : 'rosbridge_server'} is dropping them.`
        : 'Send at 50 Hz.';
      yield [
        'slow',
        `comes at about ${Math.max(1, Math.round(1 / gapS))} Hz, which leaves no margin to ${timeout}. ${remedy}`,
      ];
    }
    if (nowS - topic.contestedS < RATE_WINDOW_S) {
      const [first, second] = topic.writers.toSorted((a, b) => a - b);
      yield ['two-writers', `has two writers, clients ${first} and ${second}, and they overrule each other. Stop one.`];
    }
    if (topic.asking < EVIDENCE) return;
    // Many controllers copy dbw_enabled into this field.
    if (topic.enabling === 0 && topic.askingWhileEnabled >= EVIDENCE)
      yield ['enable-field', 'is ignored because its "enable" field is never true.'];
    if (type === 0 || !OBEYED_TYPES[kind].includes(type)) {
      const choices = Object.entries(UNITS[kind]).map(([value, unit]) => `${value} (${unit})`);
      yield ['cmd-type', `has cmd_type ${type}, which does nothing here. Use one of ${choices.join(', ')}.`];
    }
  }

  /** Small angles are right for a straight row. They are suspect as a round part of π, or while the vehicle strays. */
  #looksLikeRadians({ largest, least }: Topic): boolean {
    const twelfths = Math.round((12 * largest) / Math.PI);
    const isRound = least === largest && twelfths > 0 && Math.abs(largest - (twelfths * Math.PI) / 12) < 0.005;
    const strays = this.#offRouteM.now - this.#offRouteM.least > FAR_OFF_M;
    return largest > 0.01 && largest <= FULL_LOCK_RAD && (isRound || strays);
  }
}

function describe(kind: CommandKind, message: RosMessage): string {
  if (kind === 'gear') return GEAR_NAMES[Number((message.cmd as RosMessage | undefined)?.value ?? 0)] ?? '';
  if (!isStreamed(kind)) return '';
  const unit = UNITS[kind][Number(message.cmd_type)];
  return unit ? `${Number(Number(message.cmd ?? 0).toPrecision(3))} ${unit}` : 'none';
}
