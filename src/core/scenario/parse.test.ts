import { describe, expect, it } from 'vitest';
import { differences } from './amend.ts';
import { scenarioJsonSchema, scenarioKeys } from './json-schema.ts';
import { amendScenario, parseScenario } from './parse.ts';
import { parseSetting } from './settings.ts';

const parse = (text, ...sets) =>
  parseScenario(text, { file: 's.json', settings: Object.fromEntries(sets.map(parseSetting)) });

it('fills in every default, and allows a BOM, comments and trailing commas', () => {
  expect(parse('\uFEFF// note\r\n{ "$schema": "x", "seed": 2, }')).toMatchObject({
    seed: 2,
    durationS: 20,
    delivery: 'timed',
    controller: { kind: 'cruise', speedMps: 3, rateHz: 50 },
    world: { terrain: 'flat', surface: 'asphalt' },
    host: { frameHz: 60, maxCatchUpSteps: 12 },
  });
});

it.each([
  ['{\n"link": {\n"delayMS": 4 } }', /s.json, line 3, link.delayMS: There is no such key. Did you mean "delayMs"/],
  ['{ "duration": 4 }', /Did you mean "durationS"/],
  ['{ "remarks": "" }', /remarks: There is no such key. Use one of name, description, /],
  ['{ "vehicle": { "overrides": { "brakes": { "lag_s": 1 } } } }', /do not nest.* as in "brakes.lag_s"/],
  ['{ "speedMps": 4 }', /Did you mean "(vehicle.start|controller).speedMps"/],
  [
    '{ "vehicle": { "overrides": {\n"chassis.dry_mas_kg": 1 } } }',
    /line 2, polaris.chassis.dry_mas_kg: .*chassis.dry_mass_kg/,
  ],
  ['{ "vehicle": { "overrides": { "chassis.dry_mass_kg": -1 } } }', /chassis.dry_mass_kg: .*\d+ to \d+/],
  ['{ "vehicle": { "overrides": { "chassis.dry_mass_kg": "950" } } }', /"950" will not do. Give a number/],
  ['{ "vehicle": { "occupants": 7 } }', /vehicle.occupants: 7 is out of range. Use 0 to 6/],
  [
    '{ "vehicle": { "occupants": 2, "overrides": { "occupants.count": 6 } } }',
    /vehicle.occupants: This is 2, .* is 6. Keep one/,
  ],
  ['{ "link": { "loss": 5 } }', /link.loss: 5 is out of range. .*5% is 0.05/],
  ['{ "link": { "reverse": { "loss": 2 } } }', /link.reverse.loss: 2 is out of range/],
  ['{ "link": { "outages": [{ "ms": 5 }] } }', /link.outages\[0\].atS: This is missing/],
  ['{ "seed": 1,\n"seed": 2 }', /line 2, seed: This key appears twice/],
  ['{ "seed": 1\n"name": "x" }', /line 2: Broken JSON. Add a comma/],
  ['{ "durationS": 1e999 }', /durationS: Infinity will not do/],
  ['{ "delivery": "fast" }', /Use one of timed, per-frame, buffered, lockstep/],
  ['{ "delivery": "buffered", "host": { "stepHz": 240 } }', /host.stepHz: Buffered delivery stops at 128 Hz/],
  ['{ "world": { "terrain": { "slopeDeg": 80 } } }', /world.terrain.slopeDeg: 80 is out of range. Use -60 to 60 deg/],
  ['{ "world": { "surface": "mud" } }', /no surface "mud". Use one of asphalt/],
  ['{ "expect": { "timing.timeoutCnt": { "max": 0 } } }', /Did you mean "timing.timeoutCount"/],
  ['{ "controller": { "kind": "path" } }', /controller.waypoints: A path needs/],
  ['{ "controller": { "script": [{ "atS": 2 }, { "atS": 1 }] } }', /script\[1\].atS: .*in order/],
  ['{ "vehicle": { "overrides": { "__proto__": 1 } } }', /polaris.__proto__/],
  ['{ "__proto__": { "seed": 5 } }', /__proto__: There is no such key/],
  ['[]', /A scenario is an object/],
  ['['.repeat(100_000), /nest more than 64 deep/],
])('refuses mistake %#', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

it('takes a start that is offered only where neither coordinate is given', () => {
  const startOf = (text, settings = {}) => parseScenario(text, { settings, start: { xM: 4, yM: 6 } }).vehicle.start;
  expect(startOf('{ "vehicle": { "start": { "gear": "H" } } }')).toMatchObject({ xM: 4, yM: 6, gear: 'H' });
  expect(startOf('{ "vehicle": { "start": { "xM": 0 } } }')).toMatchObject({ xM: 0, yM: 0 });
  expect(startOf('{}', { 'vehicle.start.yM': 1 })).toMatchObject({ xM: 0, yM: 1 });
});

describe('settings', () => {
  it('reach into lists, overrides and expectations', () => {
    const sets = [
      'link.outages[0].ms=90',
      'polaris.chassis.dry_mass_kg=950',
      'expect.timing.sent.max=5',
      'delivery=lockstep',
    ];
    expect(parse('{ "link": { "outages": [{ "atS": 1, "ms": 5 }] } }', ...sets, 'name=12')).toMatchObject({
      name: '12',
      delivery: 'lockstep',
      link: { outages: [{ atS: 1, ms: 90 }] },
      vehicle: { overrides: { 'chassis.dry_mass_kg': 950 } },
      expect: { 'timing.sent': { max: 5 } },
    });
  });

  it.each([
    ['link.delay=4', /^link.delay: There is no such key. Did you mean "delayMs"/],
    ['link.outages[2].ms=4', /Set item 0 first/],
    ['link..loss=1', /This is not a key/],
    ['__proto__.polluted=1', /__proto__: There is no such key/],
    ['delivery', /Write KEY=VALUE/],
  ])('refuse %s, and do not blame the file', (setting, message) => {
    expect(() => parse('{}', setting)).toThrow(message);
    expect({}.polluted).toBeUndefined();
  });

  it('let a preset yield to keys beside it, and replace them when set later', () => {
    const lte = parse('{ "link": { "preset": "lte", "delayMs": 5 } }');
    expect(lte.link).toMatchObject({ delayMs: 5, jitterMs: 10 });
    expect(amendScenario(lte, { 'link.preset': 'wired' }).link).toMatchObject({ delayMs: 0.3, burst: { enter: 0 } });
  });

  it("keep the rest of a preset's bursts when one of their keys is set", () => {
    const { burst } = parse('{ "link": { "preset": "field-wifi" } }', 'link.burst.loss=0.5').link;
    expect(burst).toEqual({ enter: 0.004, leave: 0.3, loss: 0.5 });
  });

  it('made from the differences of two scenarios turn one into the other', () => {
    const before = parse(
      '{ "vehicle": { "occupants": 3, "overrides": { "brakes.lag_s": 0.2 } }, "link": { "delayMs": 7 } }',
    );
    const after = parse('{ "world": { "terrain": { "slopeDeg": 3 } }, "link": { "preset": "lte", "delayMs": 7 } }');
    expect(amendScenario(before, differences(before, after))).toEqual(after);
    expect(amendScenario(after, differences(after, before))).toEqual(before);
  });
});

it('describes every key, and gives an override its base value and range', () => {
  expect([...scenarioKeys()].filter(([, schema]) => !schema.description).map(([key]) => key)).toEqual([]);
  const { overrides } = scenarioJsonSchema({ 'chassis.dry_mass_kg': 901 }).properties.vehicle.properties;
  expect(overrides.properties['chassis.dry_mass_kg'].markdownDescription).toMatch(
    /\*\*Base\*\* 901 kg .*\*\*Range\*\*/,
  );
});
