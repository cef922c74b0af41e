import { lerp } from '../math/scalar.ts';
import type { Scenario, ScriptPoint } from '../scenario/schema.ts';
import { countAtOrBelow } from '../math/search.ts';
import { BrakeCmdType, DRIVE_MODE_NAMES, GEAR_NAMES, ThrottleCmdType, type DbwCommand } from '../vehicle/command.ts';

/** The longitudinal values in force from one point on. */
interface Hold {
  readonly pedals: boolean;
  readonly speedMps: number;
  readonly throttlePercent: number;
  readonly brakePercent: number;
}

/** A trajectory looked up by time, so that it stays on schedule when cycles are skipped. */
export class Script {
  /** The script's time at the latest cycle, and how many points, over all laps, have made their requests. */
  readonly state = { timeS: 0, passed: 0 };
  private points: readonly ScriptPoint[] = [];
  private timesS: number[] = [];
  /** One before the first point, and one for each. */
  private holds: Hold[] = [];
  private steering = { timesS: [0], anglesDeg: [0] };
  private lapS = Infinity;
  private usesPedals = false;

  configure({ controller }: Scenario): void {
    const { script, speedMps, steeringDeg, loop } = controller;
    this.points = script;
    this.timesS = script.map((point) => point.atS);
    this.lapS = (loop && this.timesS.at(-1)) || Infinity;

    this.holds = [{ pedals: false, speedMps, throttlePercent: 0, brakePercent: 0 }];
    for (const point of script) this.holds.push(holdAfter(this.holds[this.holds.length - 1], point));
    this.usesPedals = this.holds.some((hold) => hold.pedals);

    const turns = [{ atS: 0, steeringDeg }, ...script.filter((point) => point.steeringDeg !== undefined)];
    this.steering = { timesS: turns.map((turn) => turn.atS), anglesDeg: turns.map((turn) => turn.steeringDeg!) };
  }

  /** Fills in the command for `state.timeS`. */
  play(command: DbwCommand): void {
    const { state, points } = this;
    const laps = Math.floor(state.timeS / this.lapS);
    const timeS = laps > 0 ? state.timeS - laps * this.lapS : state.timeS;
    const reached = countAtOrBelow(this.timesS, timeS);

    const { timesS, anglesDeg } = this.steering;
    const from = countAtOrBelow(timesS, timeS) - 1;
    command.steering.cmd = anglesDeg[from];
    if (from + 1 < timesS.length) {
      const share = (timeS - timesS[from]) / (timesS[from + 1] - timesS[from]);
      command.steering.cmd = lerp(anglesDeg[from], anglesDeg[from + 1], share);
    }

    // A stream that stopped would time out, so the side that is not in use is sent disabled.
    const hold = this.holds[reached];
    const { ulc, brake, throttle } = command;
    ulc.cmd = hold.speedMps;
    ulc.enable = !hold.pedals;
    brake.fresh = throttle.fresh = this.usesPedals;
    brake.enable = throttle.enable = hold.pedals;
    brake.cmdType = BrakeCmdType.percent;
    brake.cmd = hold.brakePercent;
    throttle.cmdType = ThrottleCmdType.percent;
    throttle.cmd = hold.throttlePercent;

    const due = laps * points.length + reached;
    for (let index = Math.max(state.passed, due - points.length); index < due; index++) {
      request(points[index % points.length], command);
    }
    state.passed = due | 0;
  }
}

function holdAfter(before: Hold, { speedMps, throttlePercent, brakePercent }: ScriptPoint): Hold {
  if (throttlePercent !== undefined || brakePercent !== undefined) {
    return {
      pedals: true,
      speedMps: before.speedMps,
      throttlePercent: throttlePercent ?? before.throttlePercent,
      brakePercent: brakePercent ?? before.brakePercent,
    };
  }
  return speedMps === undefined ? before : { pedals: false, speedMps, throttlePercent: 0, brakePercent: 0 };
}

function request({ gear, driveMode, clear }: ScriptPoint, command: DbwCommand): void {
  if (gear) command.gearRequest = GEAR_NAMES.indexOf(gear);
  if (driveMode) command.driveModeRequest = DRIVE_MODE_NAMES.indexOf(driveMode);
  if (!clear) return;
  command.enableRequest = true;
  command.steering.clear = command.brake.clear = command.throttle.clear = command.ulc.clear = true;
}
