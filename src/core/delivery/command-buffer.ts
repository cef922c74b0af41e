import { listOf } from '../kernel/tree.ts';
import { NET_COMMAND_REDUNDANCY } from './redundancy.ts';

/** One tick's worth of input. Number sequences from 1: zero means none. */
export interface InputCommand {
  sequence: number;
  /** On the sender's clock going in, and on the receiver's coming out. */
  tick: number;
  /** Held values. */
  axes: number[];
  /** One-shot bits, which fire exactly once. */
  pressed: number;
  released: number;
}

export function blankCommand(): InputCommand {
  return { sequence: 0, tick: 0, axes: listOf(() => 0), pressed: 0, released: 0 };
}

/**
 * What became of an arriving command. A `stale` one was overtaken by one that has run. A `late` one came after a
 * repeat had stood in for its tick, and only its edges are kept.
 */
export type Acceptance = 'queued' | 'duplicate' | 'late' | 'stale';

/** The commands of one sender that have not yet run: one for each tick, in the sender's order, each exactly once. */
export class NetCommandBuffer {
  /** A backlog is latency, so a take cuts it to this. Repeats claim at most as many ticks ahead. */
  static readonly MAX_DEPTH = 10;
  /** The most held between two takes. The oldest gives way. */
  static readonly MAX_QUEUED = 256;
  /** After this many repeats in a row every copy of every recent command was lost, and the axes go to zero. */
  static readonly REPEAT_TICKS = 2 * NET_COMMAND_REDUNDANCY;

  private state = initialState();

  accept(command: InputCommand): Acceptance {
    const { state } = this;
    const { waiting } = state;
    if (state.hasTaken && command.sequence <= state.retiredSequence) return 'stale';
    state.newestSequence = Math.max(state.newestSequence, command.sequence);
    if (state.hasRun && command.tick <= state.newestRunTick) {
      this.passOver(command);
      return 'late';
    }

    let position = waiting.length;
    while (position > 0 && waiting[position - 1].sequence > command.sequence) position--;
    if (position > 0 && waiting[position - 1].sequence === command.sequence) return 'duplicate';

    if (waiting.length === NetCommandBuffer.MAX_QUEUED) {
      this.skipOldest();
      position = Math.max(0, position - 1);
    }
    waiting.splice(position, 0, copyOf(command));
    state.newestQueuedTick = Math.max(state.newestQueuedTick, command.tick);
    return 'queued';
  }

  /** The oldest command waiting, or else the last one again without its edges. All zero before the first. */
  take(tick: number): InputCommand {
    const { state } = this;
    state.hasTaken = true;
    state.lowWater = Math.min(state.lowWater, state.waiting.length);
    while (state.waiting.length > NetCommandBuffer.MAX_DEPTH) this.skipOldest();

    const command = state.waiting.shift();
    if (command === undefined) return this.repeat(tick);
    this.passOver(command);
    state.hasRun = true;
    state.repeatsInARow = 0;
    state.newestRunTick = Math.max(state.newestRunTick, command.tick);
    state.lastSequence = command.sequence;
    state.lastAxes.splice(0, Infinity, ...command.axes);

    command.tick = tick;
    command.pressed = state.savedPressed;
    command.released = state.savedReleased;
    state.savedPressed = state.savedReleased = 0;
    return command;
  }

  /** The newest sender tick that has run, or that a repeat has claimed. */
  newestRunTick(): number {
    return this.state.newestRunTick;
  }

  newestSequence(): number {
    return this.state.newestSequence;
  }

  pending(): number {
    return this.state.waiting.length;
  }

  /** What is waiting, oldest first. */
  entries(): readonly Readonly<InputCommand>[] {
    return this.state.waiting;
  }

  /** The least depth met by a take since `restartLowWater`, or the present depth if there was none. */
  lowWater(): number {
    return this.state.lowWater === Infinity ? this.pending() : this.state.lowWater;
  }

  restartLowWater(): void {
    this.state.lowWater = Infinity;
  }

  /** Takes that found nothing waiting, counted from the first command that ran. */
  repeatedTicks(): number {
    return this.state.repeatedTicks;
  }

  /** Commands trimmed down to MAX_DEPTH, or pushed out at MAX_QUEUED. */
  skippedCommands(): number {
    return this.state.skippedCommands;
  }

  clear(): void {
    this.state = initialState();
  }

  private repeat(tick: number): InputCommand {
    const { state } = this;
    if (state.hasRun) {
      state.repeatedTicks++;
      if (++state.repeatsInARow > NetCommandBuffer.REPEAT_TICKS) state.lastAxes.fill(0);
      if (state.newestRunTick < state.newestQueuedTick + NetCommandBuffer.MAX_DEPTH) state.newestRunTick++;
    }
    return { sequence: state.lastSequence, tick, axes: state.lastAxes.slice(), pressed: 0, released: 0 };
  }

  private skipOldest(): void {
    this.passOver(this.state.waiting.shift()!);
    this.state.skippedCommands++;
  }

  /** Retires a command's sequence, and saves its edges for the next real command that runs. */
  private passOver({ sequence, pressed, released }: InputCommand): void {
    const { state } = this;
    state.retiredSequence = Math.max(state.retiredSequence, sequence);
    state.savedPressed = (state.savedPressed | pressed) >>> 0;
    state.savedReleased = (state.savedReleased | released) >>> 0;
  }
}

function copyOf({ sequence, tick, axes, pressed, released }: InputCommand): InputCommand {
  return { sequence, tick, axes: axes.slice(), pressed, released };
}

interface BufferState {
  readonly waiting: InputCommand[];
  readonly lastAxes: number[];
  lastSequence: number;
  hasTaken: boolean;
  hasRun: boolean;
  /** This sequence and all below it have run, been skipped or come late. */
  retiredSequence: number;
  newestSequence: number;
  newestQueuedTick: number;
  newestRunTick: number;
  savedPressed: number;
  savedReleased: number;
  repeatsInARow: number;
  lowWater: number;
  repeatedTicks: number;
  skippedCommands: number;
}

function initialState(): BufferState {
  return {
    waiting: listOf(blankCommand),
    lastAxes: listOf(() => 0),
    lastSequence: 0,
    hasTaken: false,
    hasRun: false,
    retiredSequence: 0,
    newestSequence: 0,
    newestQueuedTick: 0,
    newestRunTick: 0,
    savedPressed: 0,
    savedReleased: 0,
    repeatsInARow: 0,
    lowWater: Infinity,
    repeatedTicks: 0,
    skippedCommands: 0,
  };
}
