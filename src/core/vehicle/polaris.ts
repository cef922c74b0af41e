import { vec3, type Quaternion, type Vec3 } from '../math/vec3.ts';
import { loadTree, saveTree } from '../kernel/tree.ts';
import { STAMP_COUNT, type FarmState } from '../world/farm-state.ts';
import { createWorld, type Conditions, type World } from '../world/world.ts';
import { steerWheels } from './tyres/ackermann.ts';
import { locateFootprint, measurePitch, measureRoll, measureYaw, readPose } from './body/pose.ts';
import { DRIVE_MODE_NAMES, DriveMode, Gear, GEAR_NAMES, type DbwCommand } from './command.ts';
import { readGearRatio } from './powertrain/cvt.ts';
import { readPedalCommands, workPedals } from './dbw/pedals.ts';
import { shift } from './dbw/shifter.ts';
import { steer } from './dbw/steering.ts';
import { arbitrate } from './dbw/system.ts';
import { controlSpeed } from './dbw/ulc.ts';
import { bookParameterChange } from './ledger.ts';
import { advanceMechanics } from './mechanics.ts';
import { frozenCopy, resolvePolarisParameters } from './parameters/resolve.ts';
import type { PolarisParameters } from './parameters/types.ts';
import { place, setUnderWay, type UnderWay } from './placement.ts';
import { Rig } from './rig.ts';
import { PolarisState } from './state.ts';
import { describeGround, placeStamps, PolarisStepInfo } from './step-info.ts';

/** The cosine of 70 degrees, well past the tipping point. The body has no shape to land on, so a run should end here. */
const UPRIGHT_COSINE = 0.342;
const MAX_STEP_S = 1;
const DEFAULT_CONDITIONS: Conditions = { soilWater: 0.5 };

/** What a reset clears the state to. */
const BLANK_WORDS = blankWords();

function blankWords(): Float64Array {
  const words: number[] = [];
  saveTree(new PolarisState(), words);
  // A new state's fields start as ZERO, which is negative.
  return Float64Array.from(words, (word) => word || 0);
}

/** base_footprint's place and heading, and the forward speed. */
export interface Observation {
  xM: number;
  yM: number;
  yawRad: number;
  speedMps: number;
}

/** One simulated Ranger: drive-by-wire, powertrain and tyres on a rigid chassis. The world is ENU and the body FLU. */
export class Polaris {
  /** Plain data, changed in place. After writing to it, call `refresh`. */
  readonly state = new PolarisState();
  /** @internal The step's working memory, for the vehicle's own modules. */
  readonly rig: Rig;
  /** Holds the stamps when the caller gives no info. */
  readonly #unread = new PolarisStepInfo();
  readonly #footprintM = vec3();
  #parametersMayHaveChanged = false;

  constructor(parameters: PolarisParameters = resolvePolarisParameters()) {
    this.rig = new Rig(parameters, this.state);
    this.init(parameters);
  }

  /** Takes the parameters, and resets at the origin of flat ground. */
  init(parameters: PolarisParameters): void {
    this.setParameters(parameters);
    this.reset(createWorld(), 0, 0, 0);
  }

  /**
   * Puts base_footprint at (x, y) and clears all else, which leaves drive-by-wire disabled. Settled, it stands on the ground
   * at the static ride height, leaning on its springs as a slope makes it; otherwise it falls level from 0.2 m above
   * that. On soil the conditions decide how deep it stands.
   */
  reset(
    world: World,
    xM: number,
    yM: number,
    yawRad: number,
    speedMps = 0,
    settled = true,
    gear: number = Gear.low,
    driveMode: number = DriveMode.allWheel,
    conditions = DEFAULT_CONDITIONS,
  ): void {
    if (![xM, yM, yawRad, speedMps].every(Number.isFinite))
      throw new RangeError('The place, heading and speed must be finite numbers.');
    if (gear === Gear.none || !(gear in GEAR_NAMES)) throw new RangeError(`${gear} is not a gear. Use one from Gear.`);
    if (driveMode === DriveMode.none || !(driveMode in DRIVE_MODE_NAMES))
      throw new RangeError(`${driveMode} is not a drive mode. Use one from DriveMode.`);
    loadTree(this.state, BLANK_WORDS);
    this.state.gear = gear;
    this.state.driveMode = driveMode;
    this.state.awdArmed = driveMode === DriveMode.allWheel;
    place(this.rig, world, conditions, { xM, yM, yawRad, speedMps, settled });
    this.#parametersMayHaveChanged = false;
  }

  /** Straight after `reset`, puts it in the middle of a manoeuvre. */
  setUnderWay(doing: UnderWay): void {
    setUnderWay(this.rig, doing);
  }

  /** Advances one step. With no farm there are no ruts to meet and no crop. */
  step(
    dt: number,
    command: DbwCommand,
    world: World,
    conditions: Conditions,
    farm: FarmState | null = null,
    info?: PolarisStepInfo | null,
  ): void {
    this.rig.dt = dt;
    this.#advance(command, world, conditions, farm, info ?? this.#unread);
  }

  /** Apart from `step` so that `step` is small enough to inline, which saves its caller from boxing `dt`. */
  #advance(
    command: DbwCommand,
    world: World,
    conditions: Conditions,
    farm: FarmState | null,
    info: PolarisStepInfo,
  ): void {
    const { rig } = this;
    if (!(rig.dt > 0 && rig.dt <= MAX_STEP_S))
      throw new RangeError(`A step must be over 0 s and at most ${MAX_STEP_S} s.`);
    if (rig.dt !== this.state.stepS) this.#changeStepLength();
    if (this.#parametersMayHaveChanged) bookParameterChange(rig);
    this.#parametersMayHaveChanged = false;

    arbitrate(rig, command);
    shift(rig, command);
    readGearRatio(rig);
    steer(rig, command);
    readPedalCommands(rig, command);
    controlSpeed(rig, command.ulc);
    workPedals(rig, command);
    steerWheels(rig);

    const parts = Math.ceil(rig.dt / rig.p.longestStableStepS) | 0;
    rig.dt /= parts;
    for (let part = 0; part < parts; part++) advanceMechanics(rig, world, conditions, farm);
    this.state.steps++;

    info.crushedByWheelsM2 = info.crushedByBodyM2 = 0;
    info.stampCount = farm ? STAMP_COUNT : 0;
    if (info !== this.#unread) describeGround(rig, info);
    if (farm === null) return;
    placeStamps(rig, info.stamps);
    farm.stamp(info.stamps, info);
  }

  #changeStepLength(): void {
    const { state } = this;
    state.earlierS = this.timeS;
    state.earlierSteps = state.steps;
    state.stepS = this.rig.dt;
  }

  parameters(): PolarisParameters {
    return this.rig.p;
  }

  /** Takes a copy of the parameters, and leaves the state alone. The next step books the energy that this adds or takes. */
  setParameters(given: PolarisParameters): void {
    const parameters = (this.rig.p = frozenCopy(given));
    this.rig.corners.forEach((corner, i) => {
      corner.p = parameters.wheels[i];
      corner.press.fit({ ...parameters.tyres, widthM: corner.p.widthM });
    });
    this.#parametersMayHaveChanged = true;
  }

  /** Call this after restoring the state. */
  refresh(): void {
    readPose(this.rig);
    this.#parametersMayHaveChanged = true;
  }

  /** The centre of mass, in the world, as are the next three. */
  get com(): Readonly<Vec3> {
    return this.state.comM;
  }

  get orientation(): Readonly<Quaternion> {
    return this.state.orientation;
  }

  get velocity(): Readonly<Vec3> {
    return this.state.velocityMps;
  }

  get angularVelocity(): Readonly<Vec3> {
    return this.state.angularVelocityRadPerS;
  }

  /** Over the last step, without gravity. */
  get accelerationBody(): Readonly<Vec3> {
    return this.state.accelerationBodyMps2;
  }

  get steps(): number {
    return this.state.steps;
  }

  /** The sum of the steps since the reset. */
  get timeS(): number {
    const { steps, stepS, earlierSteps, earlierS } = this.state;
    return earlierS + (steps - earlierSteps) * stepS;
  }

  get comBody(): Readonly<Vec3> {
    return this.rig.p.chassis.comBodyM;
  }

  get mountBody(): Readonly<Vec3>[] {
    return this.rig.p.wheels.map((wheel) => wheel.mountBodyM);
  }

  /** The body frame has its origin there. */
  get footprintBody(): Vec3 {
    return vec3();
  }

  /** The middle of the rear axle, on the ground at the static ride height. */
  baseFootprint(out: Vec3 = vec3()): Vec3 {
    locateFootprint(this.rig, out);
    return out;
  }

  /** Counter-clockwise from east. */
  yaw(): number {
    return measureYaw(this.rig).value;
  }

  /** Nose up is positive. */
  pitch(): number {
    return measurePitch(this.rig).value;
  }

  /** Left side up is positive. */
  roll(): number {
    return measureRoll(this.rig).value;
  }

  velocityBody(): Vec3 {
    const { vx, vy, vz } = this.rig.twist;
    return vec3(vx, vy, vz);
  }

  angularVelocityBody(): Vec3 {
    const { wx, wy, wz } = this.rig.twist;
    return vec3(wx, wy, wz);
  }

  /** Along the body's forward axis. */
  speed(): number {
    return this.rig.twist.vx;
  }

  /** Of the chassis alone, in translation and rotation. */
  kineticEnergy(): number {
    const { massKg, inertiaKgM2: inertia } = this.rig.p.chassis;
    const { vx, vy, vz, wx, wy, wz } = this.rig.twist;
    return (
      (massKg * (vx * vx + vy * vy + vz * vz) + inertia.x * wx * wx + inertia.y * wy * wy + inertia.z * wz * wz) / 2
    );
  }

  rolledOver(): boolean {
    return this.rig.up.z < UPRIGHT_COSINE;
  }

  observe(out: Observation): void {
    locateFootprint(this.rig, this.#footprintM);
    out.xM = this.#footprintM.x;
    out.yM = this.#footprintM.y;
    out.yawRad = measureYaw(this.rig).value;
    out.speedMps = this.rig.twist.vx;
  }
}
