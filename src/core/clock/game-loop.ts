import { checkedPeriodUs, CyclicTimer, type CycleClock } from './cyclic-timer.ts';

/** Where a cycle stands on the grid. The loop reuses one for all its cycles. */
export class CycleContext {
  /** Cycles since the loop began, executed or skipped, with this one. A trajectory indexed by it keeps its schedule. */
  elapsed = 0;
  /** Cycles skipped just before this one. */
  skipped = 0;
}

export interface CyclicTask {
  execute(context: Readonly<CycleContext>): void;
}

export interface LoopHealth {
  readonly periodUs: number;
  readonly targetHz: number;
  readonly achievedHz: number;
  readonly executedCycles: number;
  readonly skippedCycles: number;
  /** Time spent in the tasks. Wake-up lateness is not counted. */
  readonly lastExecNs: number;
  readonly maxExecNs: number;
  readonly avgExecNs: number;
  readonly timestampUs: number;
}

/** Runs tasks, in the order they were added, at each deadline of a CyclicTimer. */
export class GameLoop {
  readonly timer: CyclicTimer;
  readonly state = { periodUs: 0, executed: 0, skipped: 0, lastExecNs: 0, maxExecNs: 0, totalExecNs: 0 };
  private readonly clock: CycleClock;
  private readonly tasks: CyclicTask[] = [];
  private readonly context = new CycleContext();
  private stopping = false;

  constructor(periodUs: number, clock: CycleClock) {
    this.clock = clock;
    this.timer = new CyclicTimer(periodUs, clock);
    this.state.periodUs = periodUs;
  }

  addTask(task: CyclicTask): void {
    this.tasks.push(task);
  }

  /** Starts the grid now, and cycles until `stop`. */
  run(): void {
    this.stopping = false;
    this.restart();
    while (!this.stopping) this.runCycle();
  }

  /** A cycle that is already being waited for still runs. */
  stop(): void {
    this.stopping = true;
  }

  /** Takes effect at the next wake-up, where the grid and all counts begin again. */
  setPeriod(periodUs: number): void {
    this.state.periodUs = checkedPeriodUs(periodUs);
  }

  /** Waits for one deadline and runs the tasks. A modelled loop is advanced by this instead of `run`. */
  runCycle(): void {
    const { state, context, tasks } = this;
    context.skipped = this.timer.waitForNextCycle();
    if (1000 * state.periodUs !== this.timer.state.periodNs) this.restart();
    state.executed++;
    state.skipped += context.skipped;
    context.elapsed = state.executed + state.skipped;

    const beganNs = this.clock.nowNs();
    for (let i = 0; i < tasks.length; i++) tasks[i].execute(context);
    state.lastExecNs = this.clock.nowNs() - beganNs;
    state.maxExecNs = Math.max(state.maxExecNs, state.lastExecNs);
    state.totalExecNs += state.lastExecNs;
  }

  executedCycles(): number {
    return this.state.executed;
  }

  skippedCycles(): number {
    return this.state.skipped;
  }

  health(): LoopHealth {
    const { periodUs, executed, skipped, lastExecNs, maxExecNs, totalExecNs } = this.state;
    const nowNs = this.clock.nowNs();
    const uptimeNs = nowNs - this.timer.state.startNs;
    return {
      periodUs,
      targetHz: 1e6 / periodUs,
      achievedHz: uptimeNs > 0 ? (1e9 * executed) / uptimeNs : 0,
      executedCycles: executed,
      skippedCycles: skipped,
      lastExecNs,
      maxExecNs,
      avgExecNs: executed > 0 ? totalExecNs / executed : 0,
      timestampUs: Math.floor(nowNs / 1000),
    };
  }

  private restart(): void {
    const { state } = this;
    this.timer.restart(state.periodUs);
    state.executed = state.skipped = state.lastExecNs = state.maxExecNs = state.totalExecNs = 0;
  }
}
