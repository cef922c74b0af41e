import { clearInbox } from '../delivery/inbox.ts';
import { MESSAGE_WIDTH, packMessage } from '../link/message.ts';
import type { Scenario } from '../scenario/schema.ts';
import type { Survey } from '../scenario/survey.ts';
import { sourceOf } from '../scenario/traits.ts';
import { PoseFeed } from '../sensing/pose-feed.ts';
import { createDbwCommand, SteeringCmdType, UlcCmdType } from '../vehicle/command.ts';
import { standStill, type Controller } from './controller.ts';
import type { Cycle } from './outbox.ts';
import { Pursuit } from './pursuit.ts';
import { Script } from './script.ts';
import type { SourceContext } from './source.ts';

/** The built-in controller: `cruise`, and on top of it `path` or `script`. A branch may change one for another. */
export class Pilot implements Controller {
  readonly state: Controller['state'] & Record<'poses' | 'route' | 'script', object>;
  private readonly poses: PoseFeed;
  private readonly route: Pursuit;
  private readonly survey: Survey | undefined;
  private readonly script = new Script();
  private readonly command = createDbwCommand();
  private readonly messages = [new Float64Array(MESSAGE_WIDTH)];
  private settings!: Scenario['controller'];
  private followsPath = false;
  private playsScript = false;
  private shifts = false;

  constructor({ polaris, sensors, outbox, survey, corrections }: SourceContext) {
    this.route = new Pursuit(corrections.tidiesWaypoints);
    this.survey = survey;
    this.poses = new PoseFeed(sensors ?? polaris, outbox.frames);
    this.state = { aborted: false, poses: this.poses.state, route: this.route.state, script: this.script.state };
  }

  configure(scenario: Scenario): void {
    const { speedMps, script } = (this.settings = scenario.controller);
    ({ followsPath: this.followsPath, playsScript: this.playsScript } = sourceOf(scenario));
    this.poses.configure(scenario);
    if (this.followsPath) this.route.configure({ scenario, survey: this.survey });
    this.script.configure(scenario);
    // The gear is the user's choice, unless the speeds ask for reverse and nothing else would select it.
    const points = this.playsScript ? script : [];
    const reverses = speedMps < 0 || points.some((point) => (point.speedMps ?? 0) < 0);
    this.shifts = reverses && !points.some((point) => point.gear);
  }

  sense(): boolean {
    if (this.followsPath) this.poses.send();
    return true;
  }

  decide(cycle: Readonly<Cycle>): readonly Float64Array[] {
    const { command, poses, script } = this;
    this.cruise();
    script.state.timeS = cycle.dueS;
    if (this.playsScript) script.play(command);
    if (this.followsPath) {
      poses.receive(cycle.timeS);
      this.route.steer(poses.seen, command);
    }
    if (this.state.aborted) standStill(command);
    packMessage(command, this.messages[0]);
    return this.messages;
  }

  describe(): object {
    const { aborted, route, script } = this.state;
    return { seen: this.poses.seen, aborted, route, script };
  }

  private cruise(): void {
    const { command, settings } = this;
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
  }
}
