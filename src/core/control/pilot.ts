import { clearInbox } from '../delivery/inbox.ts';
import type { Scenario } from '../scenario/schema.ts';
import { createDbwCommand, SteeringCmdType, UlcCmdType } from '../vehicle/command.ts';
import { Route } from './route.ts';
import { Script } from './script.ts';

/** What a built-in controller commands in a cycle: `cruise`, and on top of it `path` or `script`. */
export class Pilot {
  readonly route = new Route();
  readonly script = new Script();
  readonly state = {
    seen: { xM: 0, yM: 0, yawRad: 0, speedMps: 0 },
    aborted: false,
    route: this.route.state,
    script: this.script.state,
  };
  readonly command = createDbwCommand();
  private settings!: Scenario['controller'];
  private shifts = false;

  configure(scenario: Scenario): void {
    const { speedMps, script, kind } = (this.settings = scenario.controller);
    this.route.configure(scenario);
    this.script.configure(scenario);
    // The gear is the user's choice, unless the speeds ask for reverse and nothing else would select it.
    const points = kind === 'script' ? script : [];
    const reverses = speedMps < 0 || points.some((point) => (point.speedMps ?? 0) < 0);
    this.shifts = reverses && !points.some((point) => point.gear);
  }

  /** Fills in `command`. */
  decide(): void {
    const { command, settings, state } = this;
    const { steering, ulc } = command;
    clearInbox(command);
    steering.fresh = steering.enable = ulc.fresh = ulc.enable = true;
    steering.cmdType = SteeringCmdType.angle;
    steering.cmd = settings.steeringDeg;
    ulc.cmdType = UlcCmdType.velocity;
    ulc.cmd = settings.speedMps;
    ulc.limitAccel = settings.accelMps2 ?? 0;
    ulc.limitDecel = settings.decelMps2 ?? 0;
    ulc.enableShift = this.shifts;

    if (settings.kind === 'path') this.route.pursue(state.seen, command);
    else if (settings.kind === 'script') this.script.play(command);
    if (state.aborted) this.standStill();
  }

  private standStill(): void {
    const { command } = this;
    command.ulc.enable = true;
    command.ulc.cmd = command.gearRequest = command.driveModeRequest = 0;
    command.brake.enable = command.throttle.enable = false;
  }
}
