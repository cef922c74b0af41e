import { COMMAND_WIDTH } from '../link/record.ts';
import { changedPages, type Page } from '../kernel/page.ts';
import type { HostFrame } from '../clock/frames.ts';
import { Frame, FRAME_WIDTH, KEYFRAME_STEPS, type Batch, type Snapshot } from './batch.ts';
import { CHANNELS } from './channels.ts';
import type { RunInput } from './setup.ts';
import type { Simulation } from './simulation.ts';

const FULL_CELLS = KEYFRAME_STEPS * CHANNELS.length;

/** Rows that pile up until they are taken. */
class Rows {
  cells = new Float64Array(1 << 12);
  used = 0;

  /** Makes room for `width` more cells, and returns where they begin. */
  extend(width: number): number {
    if (this.used + width > this.cells.length) {
      const cells = new Float64Array(2 * this.cells.length);
      cells.set(this.cells);
      this.cells = cells;
    }
    return (this.used += width) - width;
  }

  take(): Float64Array {
    const taken = this.cells.slice(0, this.used);
    this.used = 0;
    return taken;
  }
}

/** Steps a Simulation and collects all that it leaves behind, in batches. */
export class Recorder {
  readonly sim: Simulation;
  private channels: Float32Array = new Float32Array(FULL_CELLS);
  private readonly spareChannels: Float32Array[] = [];
  private readonly commands = new Rows();
  private readonly frames = new Rows();
  private savedPages: readonly Page[] = [];
  private inputs: RunInput[] = [];
  private keyframe: Snapshot | null = null;
  private firstStep: number;
  private rows = 0;
  private closed = false;

  /** Records the row of the present step, unless `resume` says that it is stored already. */
  constructor(sim: Simulation, { resume = false }: { resume?: boolean } = {}) {
    this.sim = sim;
    this.firstStep = sim.steps + (resume ? 1 : 0);
    sim.path.watch.onRetired = (rows, at) => this.addCommand(rows, at);
    sim.path.onFrame = (frame) => this.addFrame(frame);
    sim.onInput = (input) => this.inputs.push(input);
    if (!resume) this.addRow();
  }

  /** The next step begins a keyframe's stretch, so the batch must be taken first. */
  get full(): boolean {
    return this.rows > 0 && (this.firstStep + this.rows) % KEYFRAME_STEPS === 0;
  }

  step(): void {
    if (this.full) throw new RangeError('Take the full batch before stepping again.');
    const before = this.sim.steps;
    this.sim.step();
    if (this.sim.steps > before) this.addRow();
  }

  take(): Batch {
    return { ...this.takeRecords(), summary: this.sim.summary() };
  }

  /** A batch without its summary, whose cost grows with the run. */
  takeRecords(): Omit<Batch, 'summary'> {
    const { sim, firstStep, keyframe, inputs } = this;
    if (sim.ending !== null && !this.closed) {
      const { rows } = sim.path.commands;
      for (let id = rows.first; id < rows.end; id++) this.addCommand(rows.cells, rows.at(id));
      this.closed = true;
    }
    const channels = this.takeChannels();
    this.firstStep += this.rows;
    this.rows = 0;
    this.keyframe = null;
    this.inputs = [];
    const [commands, frames, events] = [this.commands.take(), this.frames.take(), sim.log.takeChanged()];
    return { firstStep, signals: sim.signals, channels, commands, frames, events, inputs, keyframe };
  }

  /** Gives back a batch that nothing will read again. An hour of fresh ones would keep the collector busy. */
  recycle({ channels }: Pick<Batch, 'channels'>): void {
    if (channels.length === FULL_CELLS) this.spareChannels.push(channels);
  }

  private takeChannels(): Float32Array {
    const { channels, rows } = this;
    if (rows < KEYFRAME_STEPS) return channels.slice(0, rows * CHANNELS.length);
    this.channels = this.spareChannels.pop() ?? new Float32Array(FULL_CELLS);
    return channels;
  }

  private addRow(): void {
    if (this.sim.steps % KEYFRAME_STEPS === 0) this.takeKeyframe();
    this.channels.set(this.sim.channels(), this.rows++ * CHANNELS.length);
  }

  private takeKeyframe(): void {
    const snapshot = this.sim.snapshot();
    this.keyframe = { ...snapshot, pages: changedPages(this.savedPages, snapshot.pages) };
    this.savedPages = snapshot.pages;
  }

  private addCommand(rows: Float64Array, from: number): void {
    const at = this.commands.extend(COMMAND_WIDTH);
    const { cells } = this.commands;
    for (let column = 0; column < COMMAND_WIDTH; column++) cells[at + column] = rows[from + column];
  }

  private addFrame(frame: Readonly<HostFrame>): void {
    const at = this.frames.extend(FRAME_WIDTH);
    const { cells } = this.frames;
    cells[at + Frame.index] = frame.count - 1;
    cells[at + Frame.startS] = frame.startS;
    cells[at + Frame.endS] = frame.timeS;
    cells[at + Frame.firstStep] = frame.firstStep;
    cells[at + Frame.steps] = frame.steps;
    cells[at + Frame.discardedS] = frame.discardedSteps / this.sim.stepHz;
  }
}
