/** Asks of one timeout whether it still happens under a change. Timeouts that are close share their trials. */
import { sourceOf } from '../../scenario/traits.ts';
import { STREAMED_SUBSYSTEMS } from '../../vehicle/command.ts';
import type { Chapter } from './diary.ts';
import type { Evidence } from './evidence.ts';
import { without } from './faults.ts';
import { NO_CHANGE, Trial, type Change, type History, type Lapse, type Setting } from './trial.ts';

/** A silence is followed for at most this much wall time after it trips. */
const LONGEST_S = 10;
/** Making a trial costs about as much as this many of its steps. */
const SETUP_STEPS = 300;

/** The trials that start from one chapter. Each goes only as far as it has been asked about. */
export class Bench {
  readonly chapter: Chapter;
  readonly branchedAtS = new Map<number, number>();
  /** The steps that may still be taken. Once it is spent, no answer counts; asking again goes on from there. */
  allowance = Infinity;
  private readonly trials = new Map<string, Trial>();

  constructor(chapter: Chapter) {
    this.chapter = chapter;
  }

  /** The lapses of a trial that has gone on until `isEnough`. */
  run(setting: Setting, change: Change, isEnough: (trial: Trial) => boolean): readonly Lapse[] {
    if (this.allowance <= 0) return [];
    const key = JSON.stringify([
      setting.history.changes,
      setting.timeoutSteps,
      setting.scheduled,
      without([change]),
      change.fromStep,
    ]);
    let trial = this.trials.get(key);
    if (!trial) {
      this.trials.set(key, (trial = new Trial(setting, change)));
      this.allowance -= SETUP_STEPS;
    }
    for (; this.allowance > 0 && !isEnough(trial); this.allowance--) trial.step();
    return trial.lapses;
  }
}

export class Experiment {
  /** The timeout, as the trial with no change had it. */
  readonly lapse: Lapse;
  private readonly bench: Bench;
  private readonly setting: Setting;
  private readonly lanes: readonly number[];
  /** How far every trial is followed, on the wall clock. */
  readonly untilS: number;

  private constructor(bench: Bench, setting: Setting, evidence: Evidence, lapse: Lapse, knownS: number) {
    this.bench = bench;
    this.setting = setting;
    this.lanes = evidence.subsystems.map((name) => STREAMED_SUBSYSTEMS.findIndex((each) => each === name));
    const lastS = Math.min(knownS, lapse.trippedS + LONGEST_S);
    this.lapse = lapse.next && lapse.next.ranS <= lastS ? lapse : { ...lapse, next: null };
    const timeoutS = evidence.timeoutSteps / evidence.scenario.host.stepHz;
    this.untilS = Math.min(lastS, (this.lapse.next?.ranS ?? Infinity) + timeoutS);
  }

  /**
   * Null unless a trial with no change times out at the very same step. Modelled cycles can be followed past the
   * present; recorded commands only up to `recordedS`, if that is given.
   */
  static of(bench: Bench, history: History, evidence: Evidence, recordedS: number | null): Experiment | null {
    const { cyclic, builtIn, nodes } = sourceOf(evidence.scenario);
    const { timeoutSteps, step, lane, freshStep } = evidence;
    for (const scheduled of [true, false]) {
      const knownS = scheduled ? Infinity : recordedS;
      if (knownS === null || (scheduled ? !cyclic || nodes : builtIn)) continue;
      const setting = { history, chapter: bench.chapter, timeoutSteps, scheduled, branchedAtS: bench.branchedAtS };
      const unchanged = (isEnough: (trial: Trial) => boolean): readonly Lapse[] =>
        bench.run(setting, NO_CHANGE, isEnough);
      const lapse = unchanged(({ steps }) => steps >= step).find((each) => each.step === step && each.lane === lane);
      if (!lapse) continue;
      unchanged(({ nowS }) => lapse.next !== null || nowS >= Math.min(knownS, lapse.trippedS + LONGEST_S));
      const experiment = new Experiment(bench, setting, evidence, lapse, knownS);
      const { next } = experiment.lapse;
      if (freshStep === null || next === null || next.step === freshStep) return experiment;
    }
    return null;
  }

  get firstStep(): number {
    return this.bench.chapter.state.step;
  }

  /** What is left of the timeout under a change. */
  remains(change: Change): Lapse[] {
    return this.lapsesUnder(change).filter((other) => this.isSame(other));
  }

  trips(change: Change): boolean {
    return this.remains(change).length > 0;
  }

  /** A change that trades this timeout for others is no cure. */
  cures(change: Change): boolean {
    const timeouts = (under: Change): number =>
      this.lapsesUnder(under).filter(({ lane }) => lane === this.lapse.lane).length;
    return !this.trips(change) && timeouts(change) <= timeouts(NO_CHANGE);
  }

  private lapsesUnder(change: Change): Lapse[] {
    const { untilS, lanes } = this;
    return this.bench
      .run(this.setting, change, ({ nowS }) => nowS >= untilS)
      .filter(({ trippedS, lane }) => trippedS <= untilS && lanes.includes(lane));
  }

  /** It is timed out during this silence, or, where a change of delay has moved it, lacks the same commands. */
  private isSame({ trippedS, last, next }: Lapse): boolean {
    const { last: from, next: to } = this.lapse;
    const meets = trippedS <= (to?.ranS ?? Infinity) && (next?.ranS ?? Infinity) > from.ranS + 1e-9;
    return meets || (last.sentS < (to?.sentS ?? Infinity) && (next?.sentS ?? Infinity) > from.sentS);
  }
}
