/**
 * Keeps each timeout open until it has been put to trial. Trials are made only when a run's events are read, so a
 * replay pays nothing for them, and what they find does not depend on when that is.
 */
import { latestStep, type HostFrame } from '../../clock/frames.ts';
import type { EventLog } from '../../kernel/event-log.ts';
import type { Scenario } from '../../scenario/schema.ts';
import { sourceOf } from '../../scenario/traits.ts';
import type { Chapter, Diary } from './diary.ts';
import type { Evidence } from './evidence.ts';
import { Bench, Experiment } from './experiment.ts';
import { explainTimeout } from './explain.ts';
import { find, type Finding } from './finding.ts';
import type { History } from './trial.ts';

/** A case closes this long after its trials' last moment, so that none of them has had to guess at the future. */
const SETTLE_S = 0.25;
/** A cure from just before its timeout needs a trial of its own, so only this many timeouts get one. */
const BRANCHED_TRIALS = 20;
/** A live run cannot wait. At each reading its trials take this many steps, and this many more for each of its own. */
const LIVE_ALLOWANCE = { steps: 1500, perStep: 30 };

/** What was done to a run after a silence had ended has no say in its blame. */
export type HistoryBefore = (step: number) => History;

interface Case {
  readonly event: number;
  /** Counts the run's timeouts from 1. */
  readonly ordinal: number;
  readonly chapter: Chapter;
  evidence: Evidence;
  /** Null if trials could not explain it. */
  finding?: Finding | null;
  /** It has had a first finding. It gets another when its silence ends. */
  foreseen?: boolean;
}

export class Inquiry {
  private readonly open = new Map<number, Case>();
  private readonly events: EventLog;
  private readonly frame: HostFrame;
  private readonly diary: Diary;
  private readonly historyBefore: HistoryBefore;
  private bench: Bench | null = null;
  private readAtStep = 0;

  constructor(events: EventLog, frame: HostFrame, diary: Diary, historyBefore: HistoryBefore) {
    this.events = events;
    this.frame = frame;
    this.diary = diary;
    this.historyBefore = historyBefore;
  }

  /** Takes the latest evidence on a timeout. */
  hear(event: number, ordinal: number, evidence: Evidence): void {
    const known = this.open.get(event) ?? { event, ordinal, chapter: this.diary.chapterBefore(evidence.gap.step) };
    const heard: Case = Object.assign(known, { evidence });
    heard.foreseen &&= evidence.freshStep === null;
    this.open.set(event, heard);
    this.write(heard);
  }

  /** Closes the cases whose silence is well over, or all of them if the run is. */
  conclude(ended: boolean): void {
    const { frame } = this;
    let allowance = LIVE_ALLOWANCE.steps + LIVE_ALLOWANCE.perStep * (frame.firstStep - this.readAtStep);
    this.readAtStep = frame.firstStep;
    for (const open of this.open.values()) {
      const { freshStep, nowS, timeoutSteps, scenario } = open.evidence;
      const isOver = freshStep !== null && frame.startS >= nowS + timeoutSteps / scenario.host.stepHz + SETTLE_S;
      if (!isOver && !ended) continue;
      const bench = (this.bench = this.bench?.chapter === open.chapter ? this.bench : new Bench(open.chapter));
      bench.allowance = sourceOf(scenario).live && !ended ? allowance : Infinity;
      const finding = this.tryCase(open, bench, frame.timeS);
      if ((allowance = bench.allowance) <= 0) return;
      open.finding = finding;
      this.write(open);
      this.open.delete(open.event);
    }
    // A chapter holds all that follow it.
    if (this.bench && this.bench.chapter.next?.next) this.bench = null;
  }

  /** Gives the cases that are still open a first finding, where the run's future is modelled and can be looked at. */
  foresee(): void {
    let bench: Bench | undefined;
    for (const open of this.open.values()) {
      if (open.foreseen || !sourceOf(open.evidence.scenario).cyclic) continue;
      if (bench?.chapter !== open.chapter) bench = new Bench(open.chapter);
      open.finding = this.tryCase(open, bench, null);
      open.foreseen = true;
      this.write(open);
    }
  }

  /** The one under which this step was taken. */
  scenarioOf(step: number): Scenario {
    return this.historyBefore(step).scenarioAt(step);
  }

  /** The run has gone to another step. */
  forget(): void {
    this.open.clear();
    this.bench = null;
    this.readAtStep = this.frame.firstStep;
  }

  private tryCase({ evidence, ordinal }: Case, bench: Bench, recordedS: number | null): Finding | null {
    const history = this.historyBefore(evidence.freshStep ?? latestStep(this.frame));
    const experiment = Experiment.of(bench, history, evidence, recordedS);
    return experiment && find(experiment, evidence, history, ordinal <= BRANCHED_TRIALS);
  }

  private write({ event: index, evidence, finding }: Case): void {
    const event = this.events.revise(index)!;
    event.why = explainTimeout(evidence, finding);
    event.title = `Timeout: ${event.why.cause}`;
  }
}
