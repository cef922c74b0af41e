import type { HostFrame } from '../clock/frames.ts';
import type { ProgramView } from '../control/program/controller.ts';
import type { Program } from '../control/program/protocol.ts';
import { InputError } from '../errors.ts';
import type { Channel } from '../kernel/channel.ts';
import type { EventKind, RunEvent } from '../kernel/events.ts';
import { BLOCK_ROWS } from '../kernel/expression.ts';
import type { Part } from '../kernel/part.ts';
import { Signals } from '../kernel/signals.ts';
import { Sections, type Snapshot } from '../kernel/snapshot.ts';
import type { Tape } from '../kernel/tape.ts';
import { COMMAND_WIDTH } from '../link/record.ts';
import type { Ending, Summary } from '../measure/summary.ts';
import type { Measurements } from '../ros/measured.ts';
import type { InForce } from '../scenario/amend.ts';
import type { Scenario } from '../scenario/schema.ts';
import { deliveryOf, sourceOf } from '../scenario/traits.ts';
import type { Polaris } from '../vehicle/polaris.ts';
import type { FarmState } from '../world/farm-state.ts';
import type { World } from '../world/world.ts';
import { assemble, type Assembly } from './assembly.ts';
import { channelIndex, CHANNELS } from './channels.ts';
import { amends, inForceAt, totalStepsAt } from './inputs.ts';
import { Inspector, type Reading } from './inspect.ts';
import { PARTS } from './parts.ts';
import type { Fault, RunInput, RunSetup } from './setup.ts';
import { summarise } from './summarise.ts';

export interface SimulationOptions {
  readonly inputs?: readonly RunInput[];
  readonly tape?: Tape | null;
  /** The controller of a scenario whose kind is `program`. It keeps its own state, which no snapshot has. */
  readonly program?: Program | null;
}

/** One run: a list of parts, stepped together. It can stop between any two steps. */
export class Simulation {
  readonly setup: RunSetup;
  readonly stepHz: number;
  readonly world: World;
  readonly polaris: Polaris;
  readonly farm: FarmState | null;
  /** Null where the scenario has none. */
  readonly sensors: Measurements | null;
  totalSteps = 0;
  /** @internal Why it was stopped. */
  wasReset = false;
  /** @internal */
  readonly assembly: Assembly;
  /** @internal Told of each input that is given while the run goes on. */
  onInput: ((input: RunInput) => void) | null = null;
  /** @internal Told of each frame, after its read. */
  onFrame: ((frame: Readonly<HostFrame>) => void) | null = null;

  private readonly parts: readonly Part<InForce>[];
  /** Each hook of the step, from the parts that have it. */
  private readonly hooks: Readonly<Record<'beforeStep' | 'step', readonly ((number: number) => void)[]>>;
  private readonly readers: readonly Part<InForce>[];
  /** The reader at which the present frame waits, or -1. */
  private waitingAt = -1;
  /** Reads the signals that the scenario's measures need. */
  private readonly probe: (row: number) => void;
  private readonly sections: Sections;
  private readonly signalTable: Signals;
  private readonly inspector: Inspector;
  private inForce!: InForce;
  private stopped = false;

  constructor(setup: RunSetup, { inputs = [], tape = null, program = null }: SimulationOptions = {}) {
    const assembly = (this.assembly = assemble(setup, inputs, tape, program));
    const parts = (this.parts = PARTS.flatMap((make) => make(assembly) ?? []));
    const bound = (hook: keyof Simulation['hooks']): ((number: number) => void)[] =>
      parts.flatMap((part) => part[hook]?.bind(part) ?? []);
    this.setup = setup;
    this.stepHz = setup.scenario.host.stepHz;
    this.world = assembly.world;
    this.polaris = assembly.polaris;
    this.sensors = assembly.sensors;
    this.farm = assembly.marks.farm;
    this.hooks = { beforeStep: bound('beforeStep'), step: bound('step') };
    this.readers = parts.filter((part) => part.read);
    this.sections = new Sections(parts);
    this.signalTable = new Signals(parts.toSorted((a, b) => firstColumnOf(a) - firstColumnOf(b)));
    this.inspector = new Inspector(parts, this.signalTable);
    this.probe = this.signalTable.probe(assembly.meter.names, assembly.meter.cells, BLOCK_ROWS);
    this.configure();
    this.measure();
  }

  get steps(): number {
    return this.assembly.endings.state.steps;
  }

  /** The scenario in force, with any amendments and injected faults. */
  get scenario(): Scenario {
    return this.inForce.scenario;
  }

  get ending(): Ending | null {
    return this.assembly.endings.halt ?? (this.steps >= this.totalSteps ? 'duration' : this.stopped ? 'stopped' : null);
  }

  /** For a faulted run: which number is not finite, and when. */
  get error(): string | null {
    return this.ending === 'fault' ? this.assembly.endings.describeFault() : null;
  }

  /** Those that a Recorder has handed over are left out, but for silences, disengagements and the ending. */
  get events(): RunEvent[] {
    const { events, timing } = this.assembly;
    timing.inquiry.conclude(this.ending !== null);
    timing.inquiry.foresee();
    return events.all();
  }

  /** What the values of `channels` are: CHANNELS, then the run's own. It is replaced when the run gains a signal. */
  get signals(): readonly Channel[] {
    return this.signalTable.list;
  }

  /** The command age at which drive-by-wire times out. */
  get timeoutSteps(): number {
    return this.assembly.timing.timeoutSteps;
  }

  /** The latest call of `step` took none, since a program had not answered. The next goes on from there. */
  get waiting(): boolean {
    return this.waitingAt >= 0;
  }

  /** Frames begun. */
  get frames(): number {
    return this.assembly.host.frames.frame.count;
  }

  /** Whether the latest step was the last of its frame. */
  get frameEnded(): boolean {
    return this.assembly.host.frames.frame.stepsLeft === 0;
  }

  /** The present on the controller's clock, by which a tape's messages are timed. */
  get clockS(): number {
    return this.assembly.host.frames.clockS;
  }

  /** A stall or an outage that begins after this wall time has had no say in the run so far. */
  get untouchedFromS(): number {
    return Math.max(this.assembly.host.frames.frame.timeS, this.assembly.outbox.sentUntilS);
  }

  /** Also the number of messages that have been read from the tape. */
  get commandsSent(): number {
    return this.assembly.outbox.state.sequence;
  }

  /** Null unless the controller is a program. */
  get program(): ProgramView | null {
    return this.assembly.program;
  }

  /** A program's answers so far, with that to its start. */
  get turns(): number {
    const { program, notes } = this.assembly;
    return (program?.dialogue ?? notes)?.state.turns ?? 0;
  }

  /** Takes in a live run's turns without waiting for the next step, which in lockstep may never come. */
  readTurns(): void {
    this.assembly.notes?.beforeStep(this.steps + 1);
  }

  /** Commands below this id have their fates, and have been recorded. */
  get settledCommands(): number {
    return this.assembly.transport.commands.records.first;
  }

  /** Two hashes can be compared only where this is the same. */
  get stateLayout(): string {
    return this.sections.layout;
  }

  /** The records of the commands that are not yet settled, each as a row of COMMAND_WIDTH. */
  unsettledCommands(): Float64Array[] {
    return this.assembly.transport.commands.records.items().map((command) => {
      const row = new Float64Array(COMMAND_WIDTH);
      command.write(row, 0);
      return row;
    });
  }

  /** Whether an event of this kind began in the latest step. */
  began(kind: EventKind): boolean {
    return this.assembly.events.began(kind);
  }

  /** False once the run has ended, and in a live run until the frames on the tape pay for another step. */
  canStep(): boolean {
    return this.ending === null && (!this.frameEnded || this.assembly.host.clock.hasStep());
  }

  step(): void {
    const { host, endings, inputs } = this.assembly;
    if (endings.halt) return;
    const { hooks } = this;
    const number = this.steps + 1;

    if (!this.waiting) callEach(hooks.beforeStep, number);
    // Frames pass until one pays for a step. Each reads, once, what has been sent and has arrived.
    while (this.frameEnded || this.waiting) {
      if (!this.waiting) host.clock.begin(number - 1);
      if (!this.readFrame()) return;
      host.clock.end?.();
      this.onFrame?.(host.frames.frame);
    }
    callEach(hooks.step, number);
    if (inputs.amendsAt(number)) this.configure();
    if (this.assembly.program && this.ending) this.close();
    this.measure();
  }

  /** Ends the run where it is: by hand, unless its controller has asked for a `reset`. */
  stop({ reset = false } = {}): void {
    if (this.ending === null) this.wasReset = reset;
    this.stopped = true;
    this.close();
  }

  /** Lets go of the program. A run that has ended has done so by itself. */
  close(): void {
    this.assembly.program?.dialogue.close();
  }

  /** Records an input at the present step. It acts from the next step on. */
  input(input: RunInput): void {
    if (input.step !== this.steps) throw new RangeError(`An input for step ${input.step} came at step ${this.steps}.`);
    if (this.waiting) throw new InputError('The run is waiting for its controller. Try again once that has answered.');
    this.assembly.inputs.add(input);
    if (amends(input)) this.configure();
    this.onInput?.(input);
  }

  /** Adds a stall or an outage that begins as soon as it can: just after all that has already been sent. */
  inject(fault: Fault, ms: number): void {
    const atS = fault === 'host-stall' ? this.assembly.host.frames.frame.timeS : this.untouchedFromS + 1e-6;
    this.input({ kind: 'fault', step: this.steps, fault, atS, ms });
  }

  snapshot(): Snapshot {
    return { step: this.steps, stateHash: this.stateHash(), ...this.sections.save() };
  }

  /** Whether `restore` can take it. One from a build whose parts keep other state does not fit. */
  fits(snapshot: Pick<Snapshot, 'words'>): boolean {
    return this.sections.fit(snapshot);
  }

  /** Goes to a snapshot of this run. `earlierEvents` are needed only for a whole summary, or to record on. */
  restore(snapshot: Snapshot, earlierEvents: readonly RunEvent[] = []): void {
    this.sections.load(snapshot);
    this.assembly.events.restore(earlierEvents, this.steps);
    this.assembly.inputs.seek(this.steps);
    this.stopped = false;
    this.configure();
    for (const part of this.parts) part.restored?.(snapshot.pages);
  }

  stateHash(): string {
    const modelled = !sourceOf(this.scenario).live && !deliveryOf(this.assembly.transport).lockstep;
    return this.sections.hash(modelled);
  }

  /** The present value of each of `signals`. The array is reused. */
  channels(): Float64Array {
    return this.signalTable.sample();
  }

  summary(): Summary {
    return summarise(this);
  }

  inspect(): Reading[] {
    return this.inspector.readAll();
  }

  /** The value of any key that `inspect` gives, or NaN. */
  read(key: string): number {
    return this.inspector.read(key);
  }

  private measure(): void {
    const { meter } = this.assembly;
    if (meter.isIdle) return;
    this.probe(meter.row);
    meter.take(this.steps);
  }

  /** False if a part has to wait. */
  private readFrame(): boolean {
    const { readers } = this;
    for (let i = Math.max(0, this.waitingAt); i < readers.length; i++) {
      readers[i].read!();
      this.waitingAt = readers[i].waiting ? i : -1;
      if (this.waiting) return false;
    }
    return true;
  }

  /** Hands the scenario that is in force to every part. */
  private configure(): void {
    this.inForce = inForceAt(this.setup.scenario, this.assembly.inputs.inputs, this.steps);
    this.totalSteps = totalStepsAt(this.setup.scenario, this.assembly.inputs.inputs, this.steps);
    for (const part of this.parts) part.configure?.(this.inForce);
  }
}

function callEach(hooks: readonly ((number: number) => void)[], number: number): void {
  for (let i = 0; i < hooks.length; i++) hooks[i](number);
}

/** Where a part's signals lie in CHANNELS. Any other part's come after those. */
function firstColumnOf({ signals }: Part<InForce>): number {
  const column = channelIndex(signals?.[0]?.key ?? '');
  return column < 0 ? CHANNELS.length : column;
}
