import { expect, test } from 'vitest';
import { parseScenario } from '../../core/scenario/parse.ts';
import { DEFAULT_PARAMETER_VALUES } from '../../core/vehicle/parameters.ts';
import { compareDraft } from './changes.ts';

const MASS = 'chassis.dry_mass_kg';

function resolved(scenario: object, baseMass = 900) {
  return {
    scenario: parseScenario(JSON.stringify(scenario)),
    parameters: { ...DEFAULT_PARAMETER_VALUES, [MASS]: baseMass },
  };
}

const withMass = (kg: number) => ({ vehicle: { overrides: { [MASS]: kg } } });

test('an override shows its base, applied and draft values', () => {
  expect(compareDraft(resolved(withMass(1000)), resolved(withMass(950)))).toMatchObject([
    { key: `polaris.${MASS}`, unit: 'kg', base: '900', applied: '950', draft: '1000', changed: true },
  ]);
});

test('an override that was applied is listed, but not as a change', () => {
  expect(compareDraft(resolved(withMass(950)), resolved(withMass(950)))).toMatchObject([{ changed: false }]);
});

test('a removed override and another vehicle file are changes too', () => {
  expect(compareDraft(resolved({}), resolved(withMass(950)))).toMatchObject([{ applied: '950', draft: '900' }]);
  expect(compareDraft(resolved({}, 800), resolved({}))).toMatchObject([{ base: '800', applied: '900', changed: true }]);
});

test("a scenario key's base is its default", () => {
  expect(compareDraft(resolved({ link: { delayMs: 40 } }), resolved({ link: { delayMs: 10 } }))).toMatchObject([
    { key: 'link.delayMs', base: '0', applied: '10', draft: '40' },
  ]);
});
