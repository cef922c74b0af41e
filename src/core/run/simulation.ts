import { Route } from '../control/route.ts';
import type { Channel } from '../kernel/channel.ts';
import { eventBit, EventLog } from '../kernel/event-log.ts';
import { VehicleWatch } from '../measure/vehicle-watch.ts';
import { duration } from '../wording.ts';
import { InputError } from '../errors.ts';
import { COMMAND_WIDTH } from '../link/record.ts';
import { sourceOf } from '../scenario/traits.ts';
import { numericOverrides } from '../scenario/parse.ts';
import type { Scenario } from '../scenario/schema.ts';
import { hashState } from '../kernel/hash.ts';
import { leaves, loadTree, saveTree } from '../kernel/tree.ts';
import { DRIVE_MODE_NAMES, GEAR_NAMES } from '../vehicle/command.ts';
import { resolvePolarisParameters, type PolarisParameters } from '../vehicle/parameters.ts';
import { Polaris, type Observation } from '../vehicle/polaris.ts';
import { timeoutSteps } from '../vehicle/dbw/system.ts';
import { FarmState } from '../world/farm-state.ts';
import { createWorld, type Conditions, type World } from '../world/world.ts';
import type { Snapshot } from './batch.ts';
import { CHANNELS, sampleChannels } from './channels.ts';
import { CommandPath } from './command-path.ts';
import type { EventKind, RunEvent } from '../kernel/events.ts';
import { inForceAt, stepsOf, type InForce } from './inputs.ts';
import { inspect, read, type Reading } from './inspect.ts';
import type { Fault, RunInput, RunSetup, Tape } from './setup.ts';
import { summarise } from './summarise.ts';
import type { Ending, Summary } from '../measure/summary.ts';

/** The endings that a step can come to by itself. The state holds the position. */
const HALTS = [null, 'left-map', 'rollover', 'fault'] as const;

export interface SimulationOptions {
  readonly inputs?: readonly RunInput[];
  readonly tape?: Tape | null;
}

/** One run: a controller, a link, a host and a Ranger on its ground. It can stop between any two steps. */
export class Simulation {
  readonly setup: RunSetup;
  readonly stepHz: number;
  readonly world: World;
  readonly polaris: Polaris;
  readonly farm: FarmState | null;
  /** @internal */
  readonly path: CommandPath;
  /** @internal */
  readonly log: EventLog;
  /** @internal How well a path controller keeps to its route, judged by the true pose. */
  readonly tracking: { readonly route: Route['state']; squaresM2: number; maxErrorM: number };
  /**
   * All that a snapshot holds, but for the farm's pages. `physical` is always hashed, and `accounts`, on which no
   * step depends, never. `transit` is hashed unless its times are the real clock's, or lockstep makes them moot.
   * @internal
   */
  readonly state: { readonly physical: object; readonly transit: object; readonly accounts: object };
  /** @internal Told of each input that is given while the run goes on. */
  onInput: ((input: RunInput) => void) | null = null;
  totalSteps = 0;
  timeoutSteps = 0;

  private readonly progress = { steps: 0, halt: 0 };
  private readonly inputs: RunInput[];
  private readonly route = new Route();
  private readonly vehicleWatch: VehicleWatch;
  private readonly pose: Observation = { xM: 0, yM: 0, yawRad: 0, speedMps: 0 };
  private readonly row = new Float64Array(CHANNELS.length);
  private inForce!: InForce;
  private conditions!: Conditions;
  /** The position of the first input that the steps have not yet passed. */
  private nextInput = 0;
  private stopped = false;

  constructor(setup: RunSetup, { inputs = [], tape = null }: SimulationOptions = {}) {
    const { scenario } = setup;
    this.setup = setup;
    this.stepHz = scenario.host.stepHz;
    this.inputs = inputs.toSorted((a, b) => a.step - b.step);
    this.world = worldOf(setup);
    this.farm = scenario.world.marks ? new FarmState(this.world) : null;
    this.polaris = new Polaris(this.parametersOf(scenario));
    this.place(scenario);
    this.log = new EventLog(this.stepHz);
    this.path = new CommandPath(setup, tape, this.log);
    this.vehicleWatch = new VehicleWatch(this.log, this.polaris);
    this.tracking = { route: this.route.state, squaresM2: 0, maxErrorM: 0 };

    const { progress, polaris, farm, path, log, tracking, vehicleWatch } = this;
    this.state = {
      physical: {
        progress,
        vehicle: polaris.state,
        farm: farm?.state ?? {},
        command: path.inbox,
        controller: path.controller.state,
      },
      transit: path.state,
      accounts: { timing: path.watch.state, events: log.state, tracking, vehicle: vehicleWatch.state },
    };
    this.reconfigure();
  }

  get steps(): number {
    return this.progress.steps;
  }

  /** The scenario in force, with any amendments and injected faults. */
  get scenario(): Scenario {
    return this.inForce.scenario;
  }

  get ending(): Ending | null {
    if (this.progress.halt > 0) return HALTS[this.progress.halt];
    return this.steps >= this.totalSteps ? 'duration' : this.stopped ? 'stopped' : null;
  }

  /** Those that a Recorder has handed over are left out, but for timeouts, hidden silences and the ending. */
  get events(): RunEvent[] {
    return this.log.all();
  }

  /** Frames begun. */
  get frames(): number {
    return this.path.frames.frame.count;
  }

  /** Commands below this id have their fates, and have been recorded. */
  get settledCommands(): number {
    return this.path.commands.rows.first;
  }

  /** The records of the commands from `settledCommands` on, in order. Each is a row of COMMAND_WIDTH. */
  unsettledCommands(): Float64Array[] {
    const { rows } = this.path.commands;
    const starts = Array.from({ length: rows.end - rows.first }, (_, index) => rows.at(rows.first + index));
    return starts.map((at) => rows.cells.slice(at, at + COMMAND_WIDTH));
  }

  /** The present on the controller's clock, by which a tape's messages are timed. */
  get clockS(): number {
    return this.path.frames.clockS;
  }

  /** In a live run: whether the frames on the tape pay for another step. */
  canStep(): boolean {
    return this.ending === null && this.path.hasTapedStep();
  }

  /** The messages that have been read from the tape. */
  get commandsSent(): number {
    return this.path.controller.commandsSent;
  }

  /** Whether the latest step was the last of its frame. */
  get frameEnded(): boolean {
    return this.path.frames.frame.stepsLeft === 0;
  }

  /** For a faulted run: which number is not finite, and when. */
  get error(): string | null {
    return this.ending === 'fault' ? this.describeFault() : null;
  }

  /** What the values of `channels` are. It is replaced when the run gains a signal. */
  get signals(): readonly Channel[] {
    return CHANNELS;
  }

  /** Whether an event of this kind began in the latest step. */
  began(kind: EventKind): boolean {
    return (this.log.fired & eventBit(kind)) !== 0;
  }

  step(): void {
    const { progress, path, polaris, pose, inputs } = this;
    if (progress.halt > 0) return;
    const number = progress.steps + 1;
    const tracks = this.scenario.controller.kind === 'path';
    this.log.fired = 0;

    if (tracks) polaris.observe(pose);
    path.deliver(number, pose);
    if (number === 1 && sourceOf(this.scenario).cyclic) path.inbox.enableRequest = true;
    while (this.nextInput < inputs.length && inputs[this.nextInput].step < number) this.enact(inputs[this.nextInput++]);
    polaris.step(1 / this.stepHz, path.inbox, this.world, this.conditions, this.farm);
    progress.steps = number;

    path.review(number, polaris.state.dbw.subsystems);
    this.vehicleWatch.watch(polaris, path.inbox, number);
    if (tracks) this.track();
    this.checkVehicle();
    if (this.nextInput < inputs.length && this.isAmendedAt(number)) this.reconfigure();
  }

  /** Ends the run where it is. */
  stop(): void {
    this.stopped = true;
  }

  /** Records an input at the present step. It acts from the next step on. */
  input(input: RunInput): void {
    if (input.step !== this.steps) throw new RangeError(`An input for step ${input.step} came at step ${this.steps}.`);
    this.inputs.splice(this.inputs.findLastIndex(({ step }) => step <= input.step) + 1, 0, input);
    if (changesScenario(input)) this.reconfigure();
    this.onInput?.(input);
  }

  /** Adds a stall or an outage that begins as soon as it can: just after all that has already been sent. */
  inject(fault: Fault, ms: number): void {
    const { frames, controller } = this.path;
    const atS =
      fault === 'host-stall' ? frames.frame.timeS : Math.max(frames.frame.timeS, controller.sentUntilS) + 1e-6;
    this.input({ kind: 'fault', step: this.steps, fault, atS, ms });
  }

  snapshot(): Snapshot {
    const words: number[] = [];
    saveTree(this.state, words);
    const pages = this.farm?.savePages() ?? [];
    return { step: this.steps, stateHash: this.stateHash(), words: Float64Array.from(words), pages };
  }

  /** Goes to a snapshot of this run. `earlierEvents` are needed only for a whole summary, or to record on. */
  restore(snapshot: Snapshot, earlierEvents: readonly RunEvent[] = []): void {
    loadTree(this.state, snapshot.words);
    this.farm?.loadPages(snapshot.pages);
    this.log.restore(earlierEvents, this.steps);
    this.stopped = false;
    this.nextInput = this.inputs.findLastIndex(({ step }) => step < this.steps) + 1;
    this.reconfigure();
    this.polaris.refresh();
  }

  stateHash(): string {
    const words: number[] = [];
    saveTree(this.state.physical, words);
    if (this.path.isModelled) saveTree(this.state.transit, words);
    return hashState(words, this.farm?.savePages() ?? []);
  }

  /** The present value of each channel. The array is reused. */
  channels(): Float64Array {
    sampleChannels(this, this.row);
    return this.row;
  }

  summary(): Summary {
    return summarise(this);
  }

  inspect(): Reading[] {
    return inspect(this);
  }

  /** The value of any key that `inspect` gives, or NaN. */
  read(key: string): number {
    return read(this, key);
  }

  /** @internal For a faulted run: which number is not finite, and when. */
  describeFault(): string {
    const bad = [...leaves(this.polaris.state, 'vehicle')].find(([, value]) => !Number.isFinite(Number(value)));
    return `${bad?.[0]} became ${bad?.[1]} at step ${this.steps}`;
  }

  private place({ vehicle, world }: Scenario): void {
    const { xM, yM, yawRad, speedMps, settled, gear, driveMode } = vehicle.start;
    const [gearValue, modeValue] = [GEAR_NAMES.indexOf(gear), DRIVE_MODE_NAMES.indexOf(driveMode)];
    if (!this.world.contains(xM, yM)) {
      const message = `(${xM}, ${yM}) is off the map, or in a hole in it. Choose a start on the ground; the map's middle is (0, 0).`;
      throw new InputError([{ key: 'vehicle.start', message }]);
    }
    this.polaris.reset(this.world, xM, yM, yawRad, speedMps, settled, gearValue, modeValue, world);
  }

  private parametersOf({ vehicle }: Scenario): PolarisParameters {
    const overrides = numericOverrides(vehicle.overrides);
    return resolvePolarisParameters(this.setup.parameters, this.world, overrides, vehicle.occupants ?? -1);
  }

  /** Hands the scenario that is in force to every part. That changes no state, so the hash of this step stands. */
  private reconfigure(): void {
    const before = this.inForce?.scenario ?? this.setup.scenario;
    const { scenario, taped } = (this.inForce = inForceAt(this.setup.scenario, this.inputs, this.steps));
    if (scenario.vehicle !== before.vehicle) this.polaris.setParameters(this.parametersOf(scenario));
    this.totalSteps = stepsOf(scenario);
    this.timeoutSteps = timeoutSteps(this.polaris.parameters(), 1 / this.stepHz);
    this.conditions = { soilWater: scenario.world.soilWater };
    this.path.configure(scenario, taped, this.timeoutSteps);
    this.route.configure(scenario);
  }

  private isAmendedAt(step: number): boolean {
    for (let i = this.nextInput; this.inputs[i]?.step === step; i++) if (changesScenario(this.inputs[i])) return true;
    return false;
  }

  private enact(input: RunInput): void {
    switch (input.kind) {
      case 'driver':
        Object.assign(this.path.inbox.driver, input.driver);
        break;
      case 'amend':
        this.log.add('change', input.step, `Branched: ${input.label}`);
        break;
      case 'fault':
        this.log.add('change', input.step, `Injected ${duration(input.ms / 1000)}: ${input.fault.replace('-', ' ')}`);
        break;
      case 'sleep':
        this.log.add('sleep', input.step, `Paused while the computer slept for ${duration(input.seconds)}`);
        break;
    }
  }

  private track(): void {
    const { tracking } = this;
    this.polaris.observe(this.pose);
    this.route.advance(this.pose);
    tracking.squaresM2 += tracking.route.errorM * tracking.route.errorM;
    tracking.maxErrorM = Math.max(tracking.maxErrorM, tracking.route.errorM);
  }

  private checkVehicle(): void {
    // Every other number feeds one of these within the step.
    const { comM, orientation, engine, energy, offMap } = this.polaris.state;
    const sum = comM.x + comM.y + comM.z + orientation.w + engine.speedRadPerS + energy.kineticJ + energy.fuelJ;
    if (!Number.isFinite(sum)) this.halt('fault', this.describeFault());
    else if (offMap) this.halt('left-map', 'The vehicle left the map');
    else if (this.polaris.rolledOver()) this.halt('rollover', 'The vehicle rolled over');
  }

  private halt(ending: NonNullable<(typeof HALTS)[number]>, title: string): void {
    this.progress.halt = HALTS.indexOf(ending);
    this.log.add(ending, this.steps, title);
  }
}

function changesScenario({ kind }: RunInput): boolean {
  return kind === 'amend' || kind === 'fault';
}

function worldOf({ scenario, terrain: grid }: RunSetup): World {
  const { terrain, surface, crop } = scenario.world;
  const builtIn = typeof terrain !== 'string' || terrain === 'flat' || terrain === 'farm';
  if (!builtIn && !grid) throw new InputError([{ key: 'world.terrain', message: `Load "${terrain}" into the setup.` }]);
  return createWorld({ terrain: builtIn ? terrain : grid!, surface, crop, seed: scenario.seed });
}
