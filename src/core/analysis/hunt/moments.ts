/** The moments of a clean run at which a short fault could matter. Anywhere else it changes nothing, and a search is blind. */
import type { EventKind } from '../../kernel/events.ts';
import { nearnessOf, type Expect } from '../../measure/verdict.ts';
import type { Simulation } from '../../run/simulation.ts';

export interface Moment {
  readonly solverS: number;
  readonly wallS: number;
  /** Such as "as braking begins". */
  readonly label: string;
}

/** Each is looked at for sharp bends. A controller's own signals are too. */
const WATCHED: Readonly<Record<string, string>> = {
  'dbw.speedCmdMps': 'as the speed command changes',
  'dbw.steeringCmdDeg': 'as the steering command changes',
  'route.inTurn': 'at the edge of a turn',
  'dbw.brakePercent': 'as the brake moves',
  'dbw.throttlePercent': 'as the throttle moves',
  'vehicle.yawRateRadPerS': 'as the yaw rate changes',
};
/** What the controller asks for counts for more than what follows from it. */
const COMMANDS = /Cmd|inTurn/;

const EVENT_LABELS: Partial<Record<EventKind, string>> = {
  brake: 'as braking begins',
  gear: 'as the gear changes',
  gnss: 'as the fix changes',
};

/** A bend is the change in a signal's slope over two spans of this length, which is longer than a controller's cycle. */
const SPAN_S = 0.05;
/** A signal that moves less than this, in its own unit, is only rounding. */
const STILL = 1e-3;
const APART_S = 0.4;
const MAX_MOMENTS = 120;
const MAX_OWN_SIGNALS = 16;

interface Candidate extends Moment {
  readonly weight: number;
}

/** One signal's sharpest bend in each second. */
class Bends {
  readonly label: string;
  private readonly recent: number[] = [];
  private readonly sharpest = new Map<number, Candidate>();
  private low = Infinity;
  private high = -Infinity;

  constructor(label: string) {
    this.label = label;
  }

  add(value: number, spanSteps: number, solverS: number, wallS: number): void {
    const { recent, label } = this;
    if (Number.isNaN(value)) return;
    [this.low, this.high] = [Math.min(this.low, value), Math.max(this.high, value)];
    if (recent.push(value) <= 2 * spanSteps) return;
    const weight = Math.abs(value - 2 * recent[spanSteps] + recent.shift()!);
    // The margin keeps the first step of a jump, and not a later one that rounding favours.
    const second = Math.floor(solverS);
    if (weight > 1.01 * (this.sharpest.get(second)?.weight ?? 0))
      this.sharpest.set(second, { solverS, wallS, label, weight });
  }

  /** Weighed against the signal's range. */
  candidates(scale: number): Candidate[] {
    if (this.high - this.low < STILL) return [];
    return [...this.sharpest.values()].map((each) => ({
      ...each,
      weight: scale * Math.sqrt(each.weight / (this.high - this.low)),
    }));
  }
}

export class MomentFinder {
  private readonly sim: Simulation;
  private readonly bends = new Map<string, Bends>();
  private readonly events: Candidate[] = [];
  /** The wall clock's lead on the solver's, in each second. */
  private readonly leadsS: number[] = [0];
  private signals: Simulation['signals'] = [];
  private watched: { place: number; bends: Bends }[] = [];

  constructor(sim: Simulation) {
    this.sim = sim;
  }

  /** Call it after every step. */
  look(): void {
    const { sim } = this;
    if (sim.signals !== this.signals) this.follow();
    const row = sim.channels();
    const solverS = sim.steps / sim.stepHz;
    const wallS = row[this.signals.findIndex(({ key }) => key === 'host.wallS')];
    this.leadsS[Math.floor(solverS)] = wallS - solverS;
    for (const { place, bends } of this.watched) bends.add(row[place], Math.ceil(SPAN_S * sim.stepHz), solverS, wallS);
    for (const [kind, label] of Object.entries(EVENT_LABELS)) {
      if (sim.began(kind as EventKind)) this.events.push({ solverS, wallS, label, weight: 3 });
    }
  }

  /** The most promising first. */
  moments(expect: Expect): Moment[] {
    const { sim } = this;
    const at = (solverS: number, label: string, weight: number): Candidate => ({
      solverS,
      wallS: solverS + (this.leadsS[Math.floor(solverS)] ?? 0),
      label,
      weight,
    });
    const nearMisses = nearnessOf(sim.summary(), { expect }).map(({ key, step }) =>
      at(step / sim.stepHz, `where ${key} is nearest its bound`, 1),
    );
    const windows = Object.entries(sim.scenario.measures).flatMap(([name, { fromS }]) =>
      fromS ? [at(fromS, `as ${name} begins`, 1)] : [],
    );
    const bends = [...this.bends].flatMap(([key, each]) => each.candidates(COMMANDS.test(key) ? 2 : 0.7));
    const kept: Moment[] = [];
    for (const { weight: _weight, ...moment } of [...this.events, ...bends, ...nearMisses, ...windows].sort(
      (a, b) => b.weight - a.weight,
    )) {
      if (kept.every(({ solverS }) => Math.abs(solverS - moment.solverS) > APART_S)) kept.push(moment);
      if (kept.length === MAX_MOMENTS) break;
    }
    return kept;
  }

  private follow(): void {
    this.signals = this.sim.signals;
    const own = this.signals.filter(({ key }) => key.startsWith('user.')).slice(0, MAX_OWN_SIGNALS);
    const labels = { ...WATCHED, ...Object.fromEntries(own.map(({ key }) => [key, `as ${key} changes`])) };
    this.watched = this.signals.flatMap(({ key }, place) => {
      if (!Object.hasOwn(labels, key)) return [];
      if (!this.bends.has(key)) this.bends.set(key, new Bends(labels[key]));
      return [{ place, bends: this.bends.get(key)! }];
    });
  }
}
