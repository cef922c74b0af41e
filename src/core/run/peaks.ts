import type { Part } from '../kernel/part.ts';
import type { Assembly } from './assembly.ts';

const KEYS = [
  'vehicle.maxSpeedMps',
  'path.maxErrorM',
  'farm.maxRutM',
  'timing.maxQueueDepth',
  'timing.lowWater',
  'timing.maxCommandAgeS',
  'timing.latency.total.maxMs',
  'route.rowMaxErrorM',
  'route.turnMaxErrorM',
];

/** Notes the step at which each of the summary's extremes was reached, so that a broken bound can point at it. */
export class Peaks implements Part {
  readonly id = 'peaks';
  readonly version = 1;
  readonly role = 'account';
  readonly state = { values: new Float64Array(KEYS.length).fill(-Infinity), steps: new Int32Array(KEYS.length) };
  private readonly run: Pick<Assembly, 'polaris' | 'tracking' | 'marks' | 'timing'>;
  private readonly now = new Float64Array(KEYS.length);

  constructor(run: Peaks['run']) {
    this.run = run;
  }

  step(number: number): void {
    const { polaris, tracking, marks, timing } = this.run;
    const { now, state } = this;
    now[0] = polaris.state.maxSpeedMps;
    now[1] = tracking.state.maxErrorM;
    now[2] = marks.farm ? marks.farm.state.maxRutM : 0;
    now[3] = timing.totals.maxQueueDepth;
    now[4] = timing.totals.lowWater < 0 ? -Infinity : -timing.totals.lowWater;
    now[5] = timing.totals.maxAgeSteps;
    now[6] = timing.latest.latencyS;
    now[7] = tracking.state.worstM[0];
    now[8] = tracking.state.worstM[1];
    for (let i = 0; i < now.length; i++) {
      if (!(now[i] > state.values[i])) continue;
      state.values[i] = now[i];
      state.steps[i] = number;
    }
  }

  byKey(): Record<string, number> {
    return Object.fromEntries(KEYS.map((key, i) => [key, this.state.steps[i]]));
  }
}
