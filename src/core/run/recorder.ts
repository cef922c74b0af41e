import type { HostFrame } from '../clock/frames.ts';
import type { Channel } from '../kernel/channel.ts';
import { changedPages, type Page } from '../kernel/page.ts';
import type { Snapshot } from '../kernel/snapshot.ts';
import type { Turn } from '../kernel/tape.ts';
import { COMMAND_WIDTH, type CommandRecord } from '../link/record.ts';
import { Frame, FRAME_WIDTH, KEYFRAME_STEPS, type Batch } from './batch.ts';
import { Rows } from './rows.ts';
import type { RunInput } from './setup.ts';
import type { Simulation } from './simulation.ts';

/** Steps a Simulation and collects all that it leaves behind, in batches. */
export class Recorder {
  readonly sim: Simulation;
  private signals: readonly Channel[] = [];
  /** Room for a whole batch. */
  private channels: Float32Array = new Float32Array();
  private spareChannels: Float32Array[] = [];
  private readonly commands = new Rows();
  private readonly frames = new Rows();
  private savedPages: readonly Page[] = [];
  private inputs: RunInput[] = [];
  private readonly turns: Turn[] = [];
  private keyframe: Snapshot | null = null;
  private firstStep: number;
  private rows = 0;
  private closed = false;

  /** Records the row of the present step, unless `resume` says that it is stored already. */
  constructor(sim: Simulation, { resume = false }: { resume?: boolean } = {}) {
    this.sim = sim;
    this.firstStep = sim.steps + (resume ? 1 : 0);
    this.follow(sim.signals);
    sim.assembly.transport.commands.listeners.push({ retired: (command) => this.addCommand(command) });
    sim.onFrame = (frame) => this.addFrame(frame);
    sim.onInput = (input) => this.inputs.push(input);
    if (sim.assembly.program) sim.assembly.program.dialogue.onTurn = (turn) => this.turns.push(turn);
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
    // The summary goes first, since making it explains the timeouts that are still going on.
    const summary = this.sim.summary();
    return { ...this.takeRecords(), summary };
  }

  /** A batch without its summary, whose cost grows with the run. */
  takeRecords(): Omit<Batch, 'summary'> {
    const { sim, firstStep, keyframe, inputs } = this;
    if (sim.ending !== null && !this.closed) {
      for (const command of sim.assembly.transport.commands.records.items()) this.addCommand(command);
      this.closed = true;
    }
    sim.assembly.timing.inquiry.conclude(sim.ending !== null);
    const channels = this.takeChannels();
    this.firstStep += this.rows;
    this.rows = 0;
    this.keyframe = null;
    this.inputs = [];
    const [commands, frames, events] = [this.commands.take(), this.frames.take(), sim.assembly.events.takeChanged()];
    const turns = this.turns.splice(0);
    return { firstStep, signals: this.signals, channels, commands, frames, events, inputs, turns, keyframe };
  }

  /** Gives back a batch that nothing will read again. An hour of fresh ones would keep the collector busy. */
  recycle({ channels }: Pick<Batch, 'channels'>): void {
    if (channels.length === this.channels.length) this.spareChannels.push(channels);
  }

  private takeChannels(): Float32Array {
    const { channels, rows } = this;
    if (rows < KEYFRAME_STEPS) return channels.slice(0, rows * this.signals.length);
    this.channels = this.spareChannels.pop() ?? new Float32Array(channels.length);
    return channels;
  }

  private addRow(): void {
    if (this.sim.steps % KEYFRAME_STEPS === 0) this.takeKeyframe();
    if (this.sim.signals !== this.signals) this.follow(this.sim.signals);
    this.channels.set(this.sim.channels(), this.rows++ * this.signals.length);
  }

  /** Takes a new list of signals, and lays the batch's rows out again for it. */
  private follow(signals: readonly Channel[]): void {
    const channels = new Float32Array(KEYFRAME_STEPS * signals.length).fill(NaN);
    const columns = new Map(signals.map(({ key }, column) => [key, column]));
    this.signals.forEach(({ key }, from) => {
      const to = columns.get(key);
      if (to === undefined) throw new RangeError(`The run lost its signal ${key}.`);
      for (let row = 0; row < this.rows; row++) {
        channels[row * signals.length + to] = this.channels[row * this.signals.length + from];
      }
    });
    [this.signals, this.channels, this.spareChannels] = [signals, channels, []];
  }

  private takeKeyframe(): void {
    const snapshot = this.sim.snapshot();
    this.keyframe = { ...snapshot, pages: changedPages(this.savedPages, snapshot.pages) };
    this.savedPages = snapshot.pages;
  }

  private addCommand(command: CommandRecord): void {
    const at = this.commands.extend(COMMAND_WIDTH);
    command.write(this.commands.cells, at);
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
