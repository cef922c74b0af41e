import { expect, test } from 'vitest';
import { parseScenario } from '../../scenario/parse.ts';
import { DEFAULT_PARAMETER_VALUES } from '../../vehicle/parameters.ts';
import { describeFaults, describeShrinking } from './sentence.ts';
import { shrink } from './shrink.ts';
import { parseRanges, Space } from './space.ts';

/** Starts from the high end of each range. `fails` stands in for the simulation. */
async function shrunk(vary: string[], fails: (values: number[]) => boolean, scenario = {}) {
  const space = new Space(parseScenario(JSON.stringify(scenario)), DEFAULT_PARAMETER_VALUES, parseRanges(vary));
  const trialOf = (point) => ({ point, failures: [], nearness: {} });
  const result = await shrink(
    space,
    trialOf(space.dimensions.map(({ high }) => high)),
    async (points) => points.map(trialOf),
    ({ point }) => fails(point.map((value, i) => value ?? space.dimensions[i].clean)),
  );
  return {
    point: result.point,
    faults: describeFaults(space, result.point, []),
    note: describeShrinking(space, result),
  };
}

test('two faults that are needed together are each made mild, and have their units', async () => {
  const vary = ['link.delayMs=0..100', 'polaris.cargo.mass_kg=0..400', 'link.loss=0..0.5'];
  const { faults, note } = await shrunk(vary, ([delayMs, cargoKg]) => delayMs >= 25 && cargoKg >= 100);
  expect([faults, note]).toEqual([['link.delayMs at 25 ms', 'polaris.cargo.mass_kg at 100 kg'], '']);
});

test('a fault that fails at the mild end of its range goes on past it, and says so', async () => {
  const { point, note } = await shrunk(['link.delayMs=70..80'], ([delayMs]) => delayMs >= 35);
  expect([point, note]).toEqual([[35], 'It fails with link.delayMs milder than its range of 70 to 80.']);
});

test('a key of whole numbers is given no fraction', async () => {
  const { point } = await shrunk(['host.stepHz=120..1000'], ([hz]) => (expect(hz % 1).toBe(0), hz > 200));
  expect(point).toEqual([201]);
});

test("the scenario's own outage keeps its length, if it fails by being moved", async () => {
  const vary = ['link.outages[0].ms=0..90', 'link.outages[0].atS=0..5'];
  const scenario = { link: { outages: [{ atS: 1, ms: 40 }] } };
  expect(await shrunk(vary, ([, atS]) => atS > 4, scenario)).toMatchObject({ point: [40, 5], note: '' });
});

test('a failure that any amount of a fault causes is not called the mildest', async () => {
  const { note } = await shrunk(['link.delayMs=0..100'], ([delayMs]) => delayMs > 0);
  expect(note).toContain('not made as mild as it can be');
});
