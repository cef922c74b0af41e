/**
 * Reads a log with its times put right: without the zeros from before the clock began, and without the recorder's
 * stalls. Either shows only once the log has been read, so a log that has one is read again.
 */
import type { Problem } from '../../core/errors.ts';
import { plural } from '../../core/wording.ts';
import type { Gap } from '../../protocol/logs.ts';
import type { RosMessage } from '../../core/ros/commands.ts';
import { isObject } from '../../core/ros/check.ts';
import { Engagements } from './engagement.ts';
import type { Listener, LogStream, Scan } from './log.ts';
import { retimer, StallFinder, type Stall } from './recorder.ts';
import { withSteadyHeap } from './steady-heap.ts';
import { scanLog, type LogSource } from './scan.ts';
import { roleOf } from './streams.ts';

/** One message. It can be decoded only until its listener returns. */
export class Entry {
  /** From the first message in the file, which need not be the earliest. A double holds 104 days exactly. */
  timeNs: number;
  readonly #decode: () => RosMessage;
  #outcome: { message: RosMessage; error?: unknown } | undefined;

  constructor(timeNs: number, decode: () => RosMessage) {
    this.timeNs = timeNs;
    this.#decode = decode;
  }

  /** Throws if it cannot be decoded. */
  message(): RosMessage {
    const message = this.fields();
    if (this.#outcome?.error) throw this.#outcome.error;
    return message;
  }

  /** Empty if it cannot be decoded. */
  fields(): RosMessage {
    try {
      this.#outcome ??= { message: this.#decode() };
    } catch (error) {
      this.#outcome = { message: {}, error };
    }
    return this.#outcome.message;
  }

  /** The header's stamp, on the sender's clock and good to a microsecond. NaN if it has none. */
  stampNs(): number {
    const { header } = this.fields();
    const stamp = isObject(header) ? header.stamp : undefined;
    if (!isObject(stamp)) return 1e9 * Number(stamp) || NaN;
    return 1e9 * Number(stamp.sec ?? stamp.secs) + Number(stamp.nanosec ?? stamp.nsecs ?? stamp.nsec) || NaN;
  }
}

/** Takes the messages of one pass. */
export interface Reader {
  listen(stream: LogStream): ((entry: Entry) => void) | undefined;
  readonly claimColumns?: Scan['claimColumns'];
  /** Asks for one more pass, with what this one has found. */
  needsAnother?(): boolean;
}

export interface Pass<Kind extends Reader> {
  readonly reader: Kind;
  readonly source: LogSource;
  /** The earliest and latest messages. Infinite if there are none. */
  readonly startNs: number;
  readonly endNs: number;
  readonly engagements: Engagements;
  readonly recorderStalls: readonly Gap[];
  readonly warnings: Problem[];
}

export interface Reading<Kind extends Reader> extends Pick<Scan, 'options' | 'needsCommands' | 'onRead'> {
  readonly signal?: AbortSignal;
  /** Makes a fresh reader for each pass. Only the last one's findings count. */
  begin(earlier?: Pass<Kind>): Kind;
}

export function readLog<Kind extends Reader>(path: string, reading: Reading<Kind>): Promise<Pass<Kind>> {
  return withSteadyHeap(() => readPasses(path, reading));
}

async function readPasses<Kind extends Reader>(path: string, reading: Reading<Kind>): Promise<Pass<Kind>> {
  let clock = new Clock();
  let pass = await readOnce(path, reading, reading.begin(), clock);
  const zeros = clock.falseZeros();
  if (zeros > 0) pass = await readOnce(path, reading, reading.begin(), (clock = new Clock(true)));
  const stalls = clock.finder.stalls();
  if (stalls.length > 0 || pass.reader.needsAnother?.()) {
    pass = await readOnce(path, reading, reading.begin(pass), new Clock(zeros > 0, stalls));
  }
  if (zeros > 0) {
    const message = `Left out: ${plural(zeros, 'message')} at time zero, from before the clock began.`;
    pass.warnings.push({ file: path, message });
  }
  const recorderStalls = stalls.map(({ fromNs, toNs }) => ({
    atS: (fromNs - pass.startNs) / 1e9,
    gapMs: (toNs - fromNs) / 1e6,
  }));
  if (stalls.length > 0) pass.warnings.push({ file: path, message: describeStalls(recorderStalls) });
  return { ...pass, recorderStalls };
}

async function readOnce<Kind extends Reader>(
  path: string,
  reading: Reading<Kind>,
  reader: Kind,
  clock: Clock,
): Promise<Pass<Kind>> {
  const { options, needsCommands, signal, onRead } = reading;
  const [warnings, engagements] = [[] as Problem[], new Engagements()];
  // A stream goes on from one file of a split bag to the next.
  const listeners = new Map<string, Listener>();
  const open = (stream: LogStream): Listener => {
    const [engagement, own, role] = [engagements.listen(stream), reader.listen(stream), roleOf(stream)];
    // Only what is decoded anyway has its stamp read.
    const entryOf = clock.watch(role, role === 'command' || (role === 'report' && engagement !== undefined));
    return (timeNs, decode) => {
      signal?.throwIfAborted();
      const entry = entryOf(timeNs, decode);
      if (!entry) return;
      engagement?.(entry);
      own?.(entry);
    };
  };
  const source = await scanLog(path, {
    options,
    needsCommands,
    onRead,
    claimColumns: reader.claimColumns,
    warn: (problem) => warnings.push(problem),
    listen(stream) {
      const key = `${stream.type} ${stream.name}`;
      if (!listeners.has(key)) listeners.set(key, open(stream));
      return listeners.get(key);
    },
  });
  return { reader, source, startNs: clock.startNs, endNs: clock.endNs, engagements, recorderStalls: [], warnings };
}

/** The times of one pass: what it shows of them, and the mending that an earlier pass called for. */
class Clock {
  readonly finder = new StallFinder();
  startNs = Infinity;
  endNs = -Infinity;
  readonly #dropsZeros: boolean;
  readonly #stalls: readonly Stall[];
  #originNs: bigint | undefined;
  #zeros = 0;
  #repeatsZero = false;
  readonly #others = { count: 0, firstNs: Infinity };

  constructor(dropsZeros = false, stalls: readonly Stall[] = []) {
    this.#dropsZeros = dropsZeros;
    this.#stalls = stalls;
  }

  watch(
    role: ReturnType<typeof roleOf>,
    readsStamps: boolean,
  ): (logNs: bigint, decode: () => RosMessage) => Entry | undefined {
    const find = this.finder.watch(role);
    const retime = this.#stalls.length > 0 && role !== 'request' ? retimer(this.#stalls) : undefined;
    let zeros = 0;
    return (logNs, decode) => {
      if (logNs === 0n) {
        if (this.#dropsZeros) return undefined;
        this.#zeros++;
        this.#repeatsZero ||= ++zeros > 1;
      }
      const entry = new Entry(Number(logNs - (this.#originNs ??= logNs)), decode);
      if (logNs !== 0n) {
        this.#others.count++;
        this.#others.firstNs = Math.min(this.#others.firstNs, entry.timeNs);
      }
      const stampNs = readsStamps ? entry.stampNs() : NaN;
      if (retime) entry.timeNs = retime(entry.timeNs, stampNs);
      else find(entry.timeNs, stampNs);
      this.startNs = Math.min(this.startNs, entry.timeNs);
      this.endNs = Math.max(this.endNs, entry.timeNs);
      return entry;
    };
  }

  /** A log may well begin at zero. It has not if the next time is far off: a minute, or a second when zero repeats. */
  falseZeros(): number {
    const { count, firstNs } = this.#others;
    const leapNs = firstNs + Number(this.#originNs ?? 0n);
    const usualNs = (this.endNs - firstNs) / (count - 1);
    return leapNs > (this.#repeatsZero ? 1e9 : 60e9) && leapNs > 10 * usualNs ? this.#zeros : 0;
  }
}

function describeStalls(stalls: readonly Gap[]): string {
  const { atS, gapMs } = stalls.reduce((longest, stall) => (stall.gapMs > longest.gapMs ? stall : longest));
  const often = stalls.length > 1 ? ` ${plural(stalls.length, 'time')}, at worst` : '';
  return `The recorder stalled${often} for ${Math.round(gapMs)} ms at ${atS.toFixed(2)} s: all topics stopped together while their stamps stayed regular. What it wrote late is put back at its time, and is no timeout.`;
}
