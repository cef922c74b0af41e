/** `furrow/program`: the client for a controller that is written in TypeScript or JavaScript. */
import { readSync, writeSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import type { Drawing, ProgramCycle, ProgramStart, RoutePoint } from '../../core/control/program/protocol.ts';
import type { TopicMessage } from '../../core/sensing/report-feed.ts';

export type { Drawing, RoutePoint, TopicMessage };

const ODOMETRY = '/furrow/odom_measured';

/** The middle of the rear axle: east and north of the origin, and heading counter-clockwise from east. */
export interface Pose {
  readonly xM: number;
  readonly yM: number;
  readonly yawRad: number;
}

type Message = TopicMessage['msg'];
type Vector = Readonly<Record<'x' | 'y' | 'z' | 'w', number>>;
type Odometry = { pose: { pose: Record<'position' | 'orientation', Vector> }; twist: { twist: { linear: Vector } } };

/** One cycle: what the controller knows, and what it does about it. What it does is sent when the next is asked for. */
export type Cycle = Omit<Turn, 'begin' | 'end'>;

class Turn {
  timeS = 0;
  /** Since the cycle before. */
  dtS = 0;
  /** Deadlines missed just before it. */
  skipped = 0;
  /** What has arrived since the cycle before, oldest first. It may be nothing. */
  messages: readonly TopicMessage[] = [];
  /** The newest message of each topic, however old. */
  readonly reports = new Map<string, Message>();
  /** Null until the first has arrived. */
  pose: Pose | null = null;
  speedMps = 0;
  #answer = { messages: [] as TopicMessage[], signals: {} as Record<string, number | boolean> };
  #drawings: Record<string, Drawing | null> | undefined;

  /** The steering-wheel angle. Positive is left. */
  steer(wheelDeg: number): void {
    this.send('/vehicle/steering/cmd', { cmd: wheelDeg, cmd_type: 2, enable: true });
  }

  /** Steers along an arc. Positive is left. */
  curve(curvaturePerM: number): void {
    this.send('/vehicle/steering/cmd', { cmd: curvaturePerM, cmd_type: 3, enable: true });
  }

  /** Has drive-by-wire hold a speed. */
  drive(speedMps: number): void {
    this.send('/vehicle/ulc/cmd', { cmd: speedMps, cmd_type: 1, enable: true });
  }

  pedals(throttlePercent: number, brakePercent: number): void {
    this.send('/vehicle/throttle/cmd', { cmd: throttlePercent, cmd_type: 14, enable: true });
    this.send('/vehicle/brake/cmd', { cmd: brakePercent, cmd_type: 14, enable: true });
  }

  /** Any ds_dbw command. */
  send(topic: string, msg: Message): void {
    this.#answer.messages.push({ topic, msg });
  }

  /** Each becomes the channel `user.NAME`. */
  signal(values: Readonly<Record<string, number | boolean>>): void {
    Object.assign(this.#answer.signals, values);
  }

  /** A point or a path on the map. It stays until it is drawn again, or set to null. */
  draw(name: string, drawing: Drawing | null): void {
    (this.#drawings ??= {})[name] = drawing;
  }

  begin({ timeS, skipped, messages }: ProgramCycle): void {
    Object.assign(this, { dtS: timeS - this.timeS, timeS, skipped, messages });
    for (const { topic, msg } of messages) this.reports.set(topic, msg);
    const odometry = this.reports.get(ODOMETRY) as Odometry | undefined;
    if (!odometry) return;
    const { position, orientation: q } = odometry.pose.pose;
    const yawRad = Math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y * q.y + q.z * q.z));
    this.pose = { xM: position.x, yM: position.y, yawRad };
    this.speedMps = odometry.twist.twist.linear.x;
  }

  end(): object {
    const answer = { ...this.#answer, draw: this.#drawings };
    [this.#answer, this.#drawings] = [{ messages: [], signals: {} }, undefined];
    return answer;
  }
}

/** The run that started this program. Loop over it for its cycles. */
export class Run<Params extends object = Record<string, number>> implements Iterable<Cycle> {
  readonly seed: number;
  readonly route: readonly RoutePoint[];
  /** A branch may change these two, so read them in the loop. `params` stays the same object. */
  readonly params: Params;
  rateHz: number;
  readonly #topics: readonly string[];
  readonly #lines = linesOfInput();

  /** It is told `/furrow/odom_measured`, unless other topics are named. */
  constructor(topics: readonly string[] = [ODOMETRY]) {
    const line = this.#lines.next().value;
    if (!line?.includes('"start"')) throw new Error('Furrow starts this program. Name it in a scenario, and run that.');
    const start = JSON.parse(line) as ProgramStart;
    this.seed = start.seed;
    this.params = start.params as Params;
    this.rateHz = start.rateHz;
    this.route = start.route;
    this.#topics = topics;
  }

  *[Symbol.iterator](): Iterator<Cycle> {
    const cycle = new Turn();
    reply({ subscribe: this.#topics });
    for (const line of this.#lines) {
      const told = JSON.parse(line) as ProgramCycle;
      if (told.params) for (const name of Object.keys(this.params)) delete this.params[name as keyof Params];
      Object.assign(this.params, told.params);
      this.rateHz = told.rateHz ?? this.rateHz;
      cycle.begin(told);
      yield cycle;
      reply(cycle.end());
    }
  }
}

function* linesOfInput(): Generator<string, undefined> {
  const [bytes, decoder] = [Buffer.alloc(2 ** 16), new StringDecoder()];
  for (let text = '', length; (length = patiently(() => readSync(0, bytes))) > 0;) {
    const lines = (text + decoder.write(bytes.subarray(0, length))).split('\n');
    text = lines.pop()!;
    yield* lines;
  }
}

function reply(answer: object): void {
  // JSON would turn a NaN into null, which a command takes for 0. Furrow reads it bare, and refuses it.
  const text = JSON.stringify(answer, (_, value: unknown) => (Number.isNaN(value) ? '\0' : value));
  const bytes = Buffer.from(`${text.replaceAll('"\\u0000"', 'NaN')}\n`);
  for (let at = 0; at < bytes.length;) at += patiently(() => writeSync(1, bytes, at));
}

/** Once `console.log` has been used, Node has made the pipe one that refuses to wait. */
function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
    }
  }
}
