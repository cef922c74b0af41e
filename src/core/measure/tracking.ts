import { Route } from '../control/route.ts';
import type { Channel } from '../kernel/channel.ts';
import type { Part } from '../kernel/part.ts';
import type { InForce } from '../scenario/amend.ts';
import { sourceOf } from '../scenario/traits.ts';
import type { Observation, Polaris } from '../vehicle/polaris.ts';

// prettier-ignore
export const TRACKING_SIGNALS: readonly Channel[] = [
  { key: 'controller.pathErrorM', unit: 'm', aggregate: 'level', meaning: "The distance of base_footprint from a path controller's route." },
];

/** How well a path controller keeps to its route, judged by the true pose. */
export class Tracking implements Part<InForce> {
  readonly id = 'tracking';
  readonly version = 1;
  readonly role = 'account';
  readonly signals = TRACKING_SIGNALS;
  private readonly route = new Route();
  readonly state = { route: this.route.state, squaresM2: 0, maxErrorM: 0 };
  private readonly polaris: Polaris;
  private readonly pose: Observation = { xM: 0, yM: 0, yawRad: 0, speedMps: 0 };
  private followsPath = false;

  constructor(polaris: Polaris) {
    this.polaris = polaris;
  }

  configure({ scenario }: InForce): void {
    this.followsPath = sourceOf(scenario).followsPath;
    this.route.configure(scenario);
  }

  step(): void {
    if (!this.followsPath) return;
    const { state, pose } = this;
    this.polaris.observe(pose);
    this.route.advance(pose);
    state.squaresM2 += state.route.errorM * state.route.errorM;
    state.maxErrorM = Math.max(state.maxErrorM, state.route.errorM);
  }

  sample(row: Float64Array, at: number): void {
    row[at] = this.state.route.errorM;
  }
}
