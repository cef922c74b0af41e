import { FarmState } from '../world/farm-state.ts';
import { createWorld, type WorldOptions } from '../world/world.ts';
import {
  BrakeCmdType,
  createDbwCommand,
  SteeringCmdType,
  ThrottleCmdType,
  UlcCmdType,
  type DbwCommand,
} from './command.ts';
import { resolvePolarisParameters } from './parameters.ts';
import { Polaris } from './polaris.ts';
import { PolarisStepInfo } from './step-info.ts';

export interface DriveOptions extends WorldOptions {
  overrides?: Record<string, number>;
  occupants?: number;
  soilWater?: number;
  dt?: number;
  xM?: number;
  yM?: number;
  yawRad?: number;
  speedMps?: number;
  settled?: boolean;
  gear?: number;
  driveMode?: number;
  /** False leaves out the farm state, and so the ruts. */
  marks?: boolean;
}

/** What a controller streams. A subsystem left out stays silent. */
export interface Controls {
  speedMps?: number;
  steeringDeg?: number;
  throttle?: number;
  brake?: number;
}

/** A Ranger in a world, with a controller that asks to be enabled in the first step. */
export class TestDrive {
  readonly options: DriveOptions;
  readonly world;
  readonly conditions;
  readonly farm;
  readonly polaris;
  readonly state;
  readonly dt;
  readonly command = createDbwCommand();
  readonly info = new PolarisStepInfo();

  constructor(options: DriveOptions = {}) {
    this.options = options;
    this.world = createWorld(options);
    this.conditions = { soilWater: options.soilWater ?? 0.5 };
    this.farm = options.marks === false ? null : new FarmState(this.world);
    this.polaris = new Polaris(resolvePolarisParameters(undefined, this.world, options.overrides, options.occupants));
    this.state = this.polaris.state;
    this.dt = options.dt ?? 1 / 120;
    this.reset();
  }

  reset(): void {
    const { xM = 0, yM = 0, yawRad = 0, speedMps, settled, gear, driveMode } = this.options;
    this.polaris.reset(this.world, xM, yM, yawRad, speedMps, settled, gear, driveMode, this.conditions);
    this.command.enableRequest = true;
  }

  /** One step. Fresh flags and requests last for that step only. */
  step({ speedMps, steeringDeg, throttle, brake }: Controls = {}): void {
    const { command } = this;
    if (speedMps !== undefined) send(command.ulc, UlcCmdType.velocity, speedMps);
    if (steeringDeg !== undefined) send(command.steering, SteeringCmdType.angle, steeringDeg);
    if (throttle !== undefined) send(command.throttle, ThrottleCmdType.percent, throttle);
    if (brake !== undefined) send(command.brake, BrakeCmdType.percent, brake);
    this.polaris.step(this.dt, command, this.world, this.conditions, this.farm, this.info);
    command.ulc.fresh = command.steering.fresh = command.throttle.fresh = command.brake.fresh = false;
    command.enableRequest = command.disableRequest = false;
    command.gearRequest = command.driveModeRequest = command.driver.gear = 0;
  }

  /** A function is called before each step, with the time since this call. */
  run(seconds: number, controls: Controls | ((timeS: number) => Controls | void) = {}): this {
    for (let step = 0; step < Math.round(seconds / this.dt); step++) {
      this.step((typeof controls === 'function' ? controls(step * this.dt) : controls) ?? {});
    }
    return this;
  }
}

export function send(stream: DbwCommand['steering' | 'brake' | 'ulc'], cmdType: number, cmd: number): void {
  stream.fresh = stream.enable = true;
  stream.cmdType = cmdType;
  stream.cmd = cmd;
}
