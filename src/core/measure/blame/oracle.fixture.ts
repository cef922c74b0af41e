/** Checks each timeout's blame by running its whole scenario again. It shares no code with the trials that it judges. */
import * as fc from 'fast-check';
import type { Cause, RunEvent } from '../../kernel/events.ts';
import { setupOf } from '../../run/setup.ts';
import { Simulation } from '../../run/simulation.ts';
import { amendScenario, parseScenario } from '../../scenario/parse.ts';
import type { Scenario } from '../../scenario/schema.ts';
import type { Settings } from '../../scenario/settings.ts';
import { arbitrate } from '../../vehicle/dbw/system.ts';
import type { Rig } from '../../vehicle/rig.ts';

const whole = (min: number, max: number) => fc.noBias(fc.integer({ min, max }));
const span = (maxMs: number) => fc.record({ atS: whole(500, 800).map((ms) => ms / 1000), ms: whole(20, maxMs) });
const setting = (key: string, value: fc.Arbitrary<unknown>) => value.map((chosen): Settings => ({ [key]: chosen }));

/** Two to four faults, close enough together to act on one another. */
export const mixedFaults = fc
  .tuple(
    fc.record({
      seed: whole(0, 1e6),
      delivery: fc.constantFrom('timed', 'timed', 'per-frame', 'buffered', 'lockstep'),
    }),
    fc.array(
      fc.oneof(
        setting('controller.stalls[0]', span(200)),
        setting('controller.rateHz', whole(9, 30)),
        setting('controller.workMs', whole(10, 110)),
        setting('controller.wakeJitterMs', whole(10, 90)),
        setting('link.outages[0]', span(200)),
        setting('link.loss', fc.constantFrom(0.1, 0.3, 0.5)),
        setting('link.burst.enter', fc.constantFrom(0.02, 0.05)),
        setting('link.jitterMs', whole(10, 120)),
        setting('link.delayMs', whole(10, 100)),
        setting('host.stalls[0]', span(300)),
        setting('host.frameHz', whole(8, 30)),
        setting('host.timeScale', fc.constantFrom(0.5, 1.5, 2, 3, 5)),
      ),
      { minLength: 2, maxLength: 4 },
    ),
  )
  .map(([base, faults]) => Object.assign({}, base, ...faults) as Settings);

/** From the last fresh command, by way of the trip, to the next, on the wall clock. */
interface Silence {
  readonly step: number;
  readonly fromS: number;
  readonly trippedS: number;
  toS: number;
}

/** Only drive-by-wire is stepped: the rest of the vehicle has no say in a timeout, and takes most of the time. */
function drive(scenario: Scenario, untilS: number | null): { sim: Simulation; silences: Silence[] } {
  const sim = new Simulation(setupOf(untilS === null ? scenario : { ...scenario, durationS: 1000 }));
  const { polaris } = sim;
  const rig = { p: polaris.parameters(), dt: 1 / sim.stepHz, state: polaris.state } as Rig;
  polaris.step = (_dt, command) => arbitrate(rig, command);
  const silences: Silence[] = [];
  for (let freshS = 0, wallS = 0; !sim.ending && wallS < (untilS ?? Infinity);) {
    sim.step();
    wallS = sim.assembly.host.frames.stepEndS;
    const { ageSteps, commanded } = polaris.state.dbw.subsystems[0];
    if (ageSteps === 1 && silences.at(-1)?.toS === Infinity) silences.at(-1)!.toS = wallS;
    if (ageSteps === 1) freshS = wallS;
    if (commanded && ageSteps === sim.timeoutSteps)
      silences.push({ step: sim.steps, fromS: freshS, trippedS: wallS, toS: Infinity });
  }
  return { sim, silences };
}

function removalOf(stage: Cause, { controller, host, delivery }: Scenario): Settings {
  const rate = { 'controller.rateHz': Math.max(50, controller.rateHz) };
  if (stage === 'link') return { link: {} };
  if (delivery === 'lockstep') return stage === 'lockstep' ? rate : {};
  if (stage === 'controller')
    return { ...rate, 'controller.stalls': [], 'controller.workMs': 0, 'controller.wakeJitterMs': 0 };
  if (stage === 'delivery') return { delivery: 'timed', 'host.stalls': [], 'host.frameHz': Math.max(60, host.frameHz) };
  return stage === 'time-scale' ? { 'host.timeScale': 1 } : {};
}

const REAL_VEHICLE = { delivery: 'timed', host: { frameHz: 1000 } };
const BASE = parseScenario('{ "durationS": 2, "world": { "marks": false } }');

export interface Audit {
  timeouts: number;
  /** Those with more than one stage named, and those with a claim about the real vehicle. */
  shared: number;
  claims: number;
  readonly mistakes: string[];
}

export function audit(faults: Settings, tally: Audit): void {
  const scenario = amendScenario(BASE, faults);
  const { sim, silences: seen } = drive(scenario, null);
  // A silence that the run's end cuts short is judged whole.
  const nowS = sim.assembly.host.frames.stepEndS;
  const silences = seen.at(-1)?.toS === Infinity ? drive(scenario, nowS + 3).silences : seen;
  const endS = Math.min(nowS + 3, Math.max(nowS, silences[seen.length - 1]?.toS ?? 0));
  const runs = new Map<string, Silence[]>();
  const under = (settings: Settings): Silence[] => {
    const key = JSON.stringify(settings);
    if (!runs.has(key)) runs.set(key, drive(amendScenario(scenario, settings), endS + 0.5).silences);
    return runs.get(key)!;
  };

  for (const event of sim.events.filter(({ kind }) => kind === 'timeout')) {
    const silence = silences.find(({ step }) => step === event.step)!;
    const trips = (settings: Settings, slackS = 0): boolean =>
      under(settings).some(
        ({ trippedS, toS }) => trippedS <= Math.min(silence.toS, endS) + slackS && toS > silence.fromS + 1e-9 - slackS,
      );
    tally.timeouts++;
    tally.shared += Number((event.why!.needed ?? []).length > 1);
    tally.claims += Number(/silence is real|real vehicle/.test(event.why!.cure.text));
    for (const mistake of mistakesIn(event, scenario, silence, trips))
      tally.mistakes.push(`${mistake} at step ${event.step} of ${JSON.stringify(faults)}`);
  }
}

type Trips = (settings: Settings, slackS?: number) => boolean;

function* mistakesIn({ why }: RunEvent, scenario: Scenario, silence: Silence, trips: Trips): Generator<string> {
  const { cause, needed, cure } = why!;
  if (needed?.[0] !== cause) return yield 'no trial';
  const without = (stages: readonly Cause[]): Settings =>
    Object.assign({}, ...stages.map((stage) => removalOf(stage, scenario))) as Settings;
  const { link, controller, host } = scenario;
  // A timeout that has only moved, by a delay or to a neighbour's place, has not gone.
  const slackS = 0.25 + (link.delayMs + link.jitterMs + controller.workMs) / 1000;

  if (needed.some((stage) => JSON.stringify(amendScenario(scenario, without([stage]))) === JSON.stringify(scenario)))
    yield 'a faultless stage is blamed';
  if (
    needed.some((stage) => trips(without([stage]))) &&
    subsetsOf(needed).every((set) => !set.includes(cause) || trips(without(set)))
  )
    yield `wrong blame (${needed.join()})`;

  // Where a removal only deals the link's luck again, or shifts a phase from afar, its stage need not be named.
  const isFar = ({ atS, ms }: { atS: number; ms: number }): boolean =>
    atS > silence.toS || atS + ms / 1000 < silence.fromS - 0.1;
  const isLucky = scenario.delivery === 'buffered' && link.loss + link.burst.enter + link.jitterMs > 0;
  const excused = {
    controller: controller.stalls.some(isFar),
    link: link.outages.some(isFar) || link.delayMs > 0,
    delivery: host.stalls.some(isFar) || isLucky,
    'time-scale': isLucky,
    lockstep: false,
  };
  for (const stage of Object.keys(excused) as Cause[]) {
    if (!needed.includes(stage) && !excused[stage] && !trips(without([stage]), slackS)) yield `${stage} is not named`;
  }

  if (Object.keys(cure.settings).length === 0) yield 'no cure';
  else if (trips(cure.settings)) yield `failed cure (${JSON.stringify(cure.settings)})`;
  if (/silence is real/.test(cure.text) && !trips(REAL_VEHICLE, slackS)) yield 'the real vehicle would not trip';
  if (/real vehicle would not/.test(cure.text) && trips(REAL_VEHICLE, -1 / 120)) yield 'the real vehicle would trip';
}

function subsetsOf([first, ...rest]: readonly Cause[]): Cause[][] {
  return first === undefined ? [[]] : subsetsOf(rest).flatMap((set) => [set, [first, ...set]]);
}
