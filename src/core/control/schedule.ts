import type { CycleClock } from '../clock/cyclic-timer.ts';
import { GameLoop, type CycleContext } from '../clock/game-loop.ts';
import { exact } from '../clock/wall-time.ts';
import { randomStream, uniform } from '../math/random.ts';
import type { Scenario } from '../scenario/schema.ts';
import type { Cycle, Outbox } from './outbox.ts';
import type { SourceContext } from './source.ts';

/** A controller that names its own times cannot hold a frame up for ever. */
export const MIN_NAMED_GAP_S = 1e-5;

/**
 * When a cyclic controller runs: a GameLoop on a modelled clock, with wake-up jitter, work time and stalls. A log
 * may lend its own times in place of the grid, and a program may name its own.
 * Under lockstep the controller's clock is the solver's, and none of
 * those delays show on it.
 */
export class Schedule implements CycleClock {
  readonly cycle: Cycle = { dueS: 0, timeS: 0, skipped: 0 };
  private readonly clock = { nowNs: 0, cycles: 0, cadenceIndex: 0, namedS: 0 };
  private readonly loop: GameLoop;
  readonly state: object;
  private readonly outbox: Outbox;
  private readonly cadenceS: Float64Array | null;
  private settings!: Scenario['controller'];
  private jitterStream = 0;

  constructor({ scenario, cadenceS, outbox }: Pick<SourceContext, 'scenario' | 'cadenceS' | 'outbox'>) {
    this.outbox = outbox;
    this.cadenceS = cadenceS;
    this.loop = new GameLoop(periodUsOf(scenario.controller), this);
    this.loop.addTask({ execute: (context) => this.work(context) });
    this.state = { clock: this.clock, loop: this.loop.state, timer: this.loop.timer.state };
  }

  configure(scenario: Scenario): void {
    this.settings = scenario.controller;
    this.jitterStream = randomStream(scenario.seed, 'wake');
  }

  /** Runs the next cycle into `cycle`, if it wakes by the present frame's read. `soonerS` brings a named one forward. */
  next(soonerS = Infinity): boolean {
    if (this.clock.namedS > 0) return this.nextNamed(soonerS);
    if (this.cadenceS) return this.nextLent(this.cadenceS);
    this.loop.setPeriod(periodUsOf(this.settings));
    this.cycle.dueS = this.loop.timer.nextDeadlineNs() / 1e9;
    if (!this.wakes()) return false;
    this.loop.runCycle();
    return true;
  }

  /** Leaves the grid for good: the next cycle is due at this time. */
  wakeAt(timeS: number): void {
    this.clock.namedS = exact(Math.max(timeS, this.cycle.timeS + MIN_NAMED_GAP_S));
  }

  /** The latest cycle took no time after all. */
  forgoWork(): void {
    if (!this.outbox.frames.waits) this.sleepUntilNs();
  }

  nowNs(): number {
    return this.clock.nowNs;
  }

  sleepUntilNs(): void {
    this.clock.nowNs = Math.round(this.cycle.timeS * 1e9);
  }

  /** Works out when the cycle that is due wakes, and returns whether that has come. */
  private wakes(): boolean {
    const { cycle } = this;
    const { frames, stalls } = this.outbox;
    const { clockS, waitedS } = frames;
    cycle.timeS = cycle.dueS;
    if (cycle.dueS > clockS || frames.waits) return cycle.dueS <= clockS;
    const lateS = (this.settings.wakeJitterMs / 1000) * uniform(this.jitterStream, this.clock.cycles);
    cycle.timeS = exact(stalls.nextClearS(exact(cycle.dueS + lateS + waitedS)) - waitedS);
    return cycle.timeS <= clockS;
  }

  private work({ elapsed, skipped }: Readonly<CycleContext>): void {
    const { cycle } = this;
    const { startNs, periodNs } = this.loop.timer.state;
    cycle.dueS = (startNs + elapsed * periodNs) / 1e9;
    cycle.skipped = skipped;
    this.finishCycle();
  }

  private finishCycle(): void {
    const { clock, outbox } = this;
    const { waits, waitedS } = outbox.frames;
    clock.cycles++;
    if (!waits) clock.nowNs = Math.round((outbox.sentS(this.cycle.timeS) - waitedS) * 1e9);
  }

  /** A controller that is still at work wakes when it is free. If it names no other time, a period follows. */
  private nextNamed(soonerS: number): boolean {
    const { clock, cycle } = this;
    cycle.dueS = exact(Math.max(Math.min(clock.namedS, soonerS), clock.nowNs / 1e9));
    if (!this.wakes()) return false;
    cycle.skipped = 0;
    clock.namedS = exact(cycle.timeS + 1 / this.settings.rateHz);
    this.finishCycle();
    return true;
  }

  /** The log's times, over and over, with a mean interval before each lap. */
  private nextLent(cadenceS: Float64Array): boolean {
    const { clock, cycle } = this;
    const count = cadenceS.length;
    const meanS = cadenceS[count - 1] / (count - 1);
    for (let index = clock.cadenceIndex; ; index++) {
      cycle.dueS = exact(meanS * (1 + count * Math.floor(index / count)) + cadenceS[index % count]);
      if (Math.round(cycle.dueS * 1e9) < clock.nowNs) continue;
      if (!this.wakes()) return false;
      cycle.skipped = index - clock.cadenceIndex;
      clock.cadenceIndex = index + 1;
      this.finishCycle();
      return true;
    }
  }
}

function periodUsOf({ rateHz }: Scenario['controller']): number {
  return Math.round(1e6 / rateHz);
}
