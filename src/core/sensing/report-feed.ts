import type { Frames } from '../clock/frames.ts';
import { Kept } from '../kernel/kept.ts';
import type { Part } from '../kernel/part.ts';
import { WayBack } from '../link/way-back.ts';
import type { RosMessage } from '../ros/commands.ts';
import { REPORTS, type Report, type Reporter } from '../ros/reports.ts';
import type { InForce } from '../scenario/amend.ts';

/** A controller that was stalled for long finds only the newest so many waiting, as in a subscriber's queue. */
export const MAX_MESSAGES_AT_ONCE = 1000;

export interface TopicMessage {
  readonly topic: string;
  readonly msg: RosMessage;
}

interface Packet {
  frame: number;
  readonly messages: Kept<TopicMessage[]>;
}

/**
 * The vehicle's reports as a program knows them. Those of one frame's steps take the way back as one packet, and meet
 * the same faults there as a built-in controller's pose.
 */
export class ReportFeed implements Part<InForce> {
  readonly id = 'reports';
  readonly version = 1;
  /** They reach the physics only through the program's answers, which are recorded. */
  readonly role = 'account';
  private readonly wayBack = new WayBack('reports', (): Packet => ({ frame: 0, messages: new Kept([]) }));
  private readonly topics = new Kept<readonly string[]>([]);
  private readonly unsent = new Kept<TopicMessage[]>([]);
  readonly state: { newestFrame: number; readonly [name: string]: object | number };
  private readonly reporter: Reporter;
  private readonly frames: Frames;
  private wanted: readonly Report[] = [];

  constructor(reporter: Reporter, frames: Frames) {
    const { topics, unsent, wayBack } = this;
    this.frames = frames;
    this.reporter = reporter;
    this.state = { newestFrame: 0, topics, unsent, wayBack: wayBack.state, reporter: this.reporter.state };
  }

  get subscribed(): readonly string[] {
    return this.topics.value;
  }

  /** When `receive` will next have something, on the controller's clock. Infinity if nothing is on its way. */
  get nextArrivalS(): number {
    const { wayBack, frames } = this;
    const { inFlight } = wayBack.pipe.state;
    for (let index = inFlight.first; index < inFlight.end; index++) {
      const { arrivedS, payload } = inFlight.at(index);
      if (payload.frame <= this.state.newestFrame || payload.messages.value.length === 0) continue;
      return wayBack.instant ? frames.clockS : arrivedS - frames.waitedS;
    }
    return Infinity;
  }

  configure({ scenario }: InForce): void {
    this.wayBack.configure(scenario);
  }

  restored(): void {
    this.wanted = REPORTS.filter(({ topic }) => this.subscribed.includes(topic));
  }

  /** A new topic begins with the present state, so that a slow one is not waited for. */
  subscribe(topics: readonly string[]): void {
    const before = this.wanted;
    this.topics.value = topics;
    this.restored();
    for (const report of this.wanted) if (!before.includes(report)) this.report(report);
  }

  step(): void {
    this.reporter.advance();
    for (const report of this.wanted) if (this.reporter.isDue(report)) this.report(report);
  }

  /** Sends what the previous frame's steps reported. */
  send(): void {
    const { count, startS } = this.frames.frame;
    this.wayBack.send(startS, { frame: count, messages: new Kept(this.unsent.value) });
    this.unsent.value = [];
  }

  /** What has arrived by this time on the controller's clock, oldest first. Copies and latecomers are dropped. */
  receive(clockS: number): TopicMessage[] {
    const { wayBack, state } = this;
    const now = { timeS: wayBack.instant ? Infinity : clockS + this.frames.waitedS };
    const packets: Packet[] = [];
    for (let arrival; (arrival = wayBack.pipe.receive(now));) packets.push(arrival.payload);
    if (packets.length > 1) packets.sort((a, b) => a.frame - b.frame);

    const arrived: TopicMessage[] = [];
    for (const { frame, messages } of packets) {
      if (frame <= state.newestFrame) continue;
      state.newestFrame = frame;
      for (const message of messages.value) arrived.push(message);
    }
    return arrived.length > MAX_MESSAGES_AT_ONCE ? arrived.slice(-MAX_MESSAGES_AT_ONCE) : arrived;
  }

  private report(report: Report): void {
    this.unsent.value.push({ topic: report.topic, msg: this.reporter.message(report) });
  }
}
