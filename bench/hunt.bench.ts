/**
 * Planted failures: on how many seeds of ten the hunt finds each within 300 runs, beside a uniform random search.
 * Both stop at their first failure, and neither shrinks it.
 */
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { outcomeOf, type Evaluate } from '../src/core/analysis/hunt/outcome.ts';
import { search } from '../src/core/analysis/hunt/search.ts';
import { parseRanges, Space } from '../src/core/analysis/hunt/space.ts';
import { WHOLE } from '../src/core/analysis/sweep-plan.ts';
import { randomStream, uniform } from '../src/core/math/random.ts';
import { lerp } from '../src/core/math/scalar.ts';
import { valueOf } from '../src/core/measure/figures.ts';
import { setupOf } from '../src/core/run/setup.ts';
import { parseScenario } from '../src/core/scenario/parse.ts';
import { PACKAGE_ROOT } from '../src/host/installation.ts';
import { loadScenarioFile } from '../src/host/scenario/load.ts';
import { Trials } from '../src/host/studies/hunt/trials.ts';
import { amended, type Base } from '../src/host/studies/sweep/sweep.ts';
import { median, report, scratchFolder } from './measure.ts';

const RUNS = 300;
const SEEDS = 10;

interface Planted {
  readonly name: string;
  readonly base: Base;
  readonly vary: readonly string[];
  /** The bound is this far above the clean run's figure. */
  readonly bound: readonly [key: string, above: number];
}

const baseOf = (scenario: object): Base => ({
  setup: setupOf(parseScenario(JSON.stringify({ world: { marks: false }, ...scenario }))),
  tape: null,
});
const points = (...pairs: number[][]): object[] => pairs.map(([xM, yM]) => ({ xM, yM }));

const stop = (durationS: number, atS: number): Base =>
  baseOf({
    durationS,
    vehicle: { start: { speedMps: 8, gear: 'H' } },
    controller: { kind: 'script', speedMps: 8, script: [{ atS, brakePercent: 100 }] },
  });
const corner = {
  durationS: 14,
  vehicle: { start: { speedMps: 3 } },
  route: { waypoints: points([0, 0], [25, 0], [33, 5], [60, 5]) },
  controller: { kind: 'path' },
};

async function pythonFollower(): Promise<Base> {
  const folder = scratchFolder();
  cpSync(join(PACKAGE_ROOT, 'examples', 'rows'), folder, { recursive: true });
  const brief = {
    durationS: 6,
    link: {},
    world: {},
    'vehicle.start': { speedMps: 3 },
    'controller.rateHz': 25,
    // On a busy machine a slow start would count as a failure found.
    'controller.answerLimitS': 0,
    expect: {},
  };
  const route = { route: { waypoints: points([0, 0], [11, 0], [17, 4], [40, 4]) }, measures: {} };
  return loadScenarioFile(join(folder, 'scenario.jsonc'), { ...brief, ...route });
}

const PLANTED: readonly Planted[] = [
  {
    name: 'An outage in a window of 0.1% of the run',
    base: stop(30, 23.3),
    vary: ['link.outages[0].ms=0..55'],
    bound: ['stop.distanceM', 0.25],
  },
  {
    name: 'An outage and a stall, each harmless alone',
    base: baseOf({ durationS: 12 }),
    vary: ['link.outages[0].ms=0..55', 'controller.stalls[0].ms=0..55'],
    bound: ['timing.timeoutCount', 0],
  },
  {
    name: 'An outage as braking begins, with a load',
    base: stop(12, 8.7),
    vary: ['link.outages[0].ms=0..50', 'polaris.cargo.mass_kg=0..300'],
    bound: ['stop.distanceM', 1],
  },
  {
    name: 'A GNSS outage at a corner',
    base: baseOf({ ...corner, sensors: {} }),
    vary: ['sensors.gnss.outages[0].ms=0..700'],
    bound: ['path.maxErrorM', 2.8],
  },
  {
    name: 'A corner of five ranges',
    base: baseOf({ ...corner, durationS: 12 }),
    vary: [
      'link.delayMs=0..100',
      'polaris.steering.lag_s=0.05..0.2',
      'polaris.steering.backlash_deg=0..20',
      'controller.speedMps=2.5..3.5',
      'controller.lookaheadM=3.5..4.5',
    ],
    bound: ['path.maxErrorM', 5],
  },
  {
    name: 'A Python controller, stalled at a turn',
    base: await pythonFollower(),
    vary: ['controller.stalls[0].ms=0..450'],
    bound: ['path.maxErrorM', 0.45],
  },
];

const [only] = process.argv.slice(2);
for (const {
  name,
  base,
  vary,
  bound: [key, above],
} of PLANTED.filter((each) => each.name.includes(only ?? ''))) {
  const clean = new Trials(base).survey().summary;
  if (clean.ending !== 'duration') throw new Error(`${name}: the clean run did not finish. ${clean.error ?? ''}`);
  const expect = { [key]: { max: valueOf(clean, key)! + above } };
  const held = amended(base, { expect });
  const trials = new Trials(held);
  const { summary, moments } = trials.survey();
  const space = new Space(held.setup.scenario, held.setup.parameters, parseRanges(vary));
  const evaluate: Evaluate = async (batch) =>
    batch.map((point) => ({ point, ...outcomeOf(trials.run(space.settingsOf(point)), expect) }));

  const [hunted, random]: number[][] = [[], []];
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { runs, broken } = await search(
      { space, clean: outcomeOf(summary, expect), moments, runs: RUNS, seed, shard: WHOLE },
      evaluate,
    );
    if (broken.size > 0) hunted.push(runs);
    for (let run = 1, draw = 0; run <= RUNS; run++) {
      const point = space.dimensions.map(({ low, high }, i) =>
        space.fit(i, lerp(low, high, uniform(randomStream(seed, 'random'), draw++))),
      );
      if ((await evaluate([point]))[0].failures.length === 0) continue;
      random.push(run);
      break;
    }
  }
  const score = (runs: number[]): string =>
    `${runs.length} of ${SEEDS}${runs.length > 0 ? `, in a median of ${median(runs)} runs` : ''}`;
  report(name, `hunt ${score(hunted)} (at least 9); random ${score(random)}`, hunted.length >= 9);
}
