/** The ledger's lines, as the energy view groups and names them. */
import { formatValue } from '../../ui/format.ts';

export interface Group {
  readonly title: string;
  readonly color: string;
  /** Labels by channel key. */
  readonly lines: Readonly<Record<string, string>>;
}

/** Joules by channel key over some range of a run, and the metres driven in it. */
export type Account = Readonly<Record<string, number>>;

export const FUEL = 'energy.fuelJ';
export const ENGINE = 'energy.engineJ';
export const GROUND = 'energy.groundJ';
export const DISTANCE = 'vehicle.distanceM';
export const AMENDED = 'energy.parameterJ';
/** Recorded only from when a run first pulls something. */
export const DRAWBAR = 'energy.drawbarJ';
export const RESIDUAL = 'energy.residualJ';

export const GROUPS: readonly Group[] = [
  {
    title: 'Driveline',
    color: 'var(--series-6)',
    lines: { 'energy.beltJ': 'Belt', 'energy.gearsJ': 'Gears', 'energy.brakesJ': 'Brakes' },
  },
  {
    title: 'Ground',
    color: 'var(--series-1)',
    lines: { 'energy.slipJ': 'Slip', 'energy.lateralJ': 'Lateral scrub', 'energy.soilJ': 'Soil and rolling' },
  },
  {
    title: 'Drag and damping',
    color: 'var(--series-7)',
    lines: {
      [DRAWBAR]: 'Implement',
      'energy.waterJ': 'Water',
      'energy.aeroJ': 'Air',
      'energy.suspensionJ': 'Suspension',
      'energy.angularDampingJ': 'Angular damping',
    },
  },
  {
    title: 'Stored',
    color: 'var(--series-2)',
    lines: { 'energy.kineticJ': 'Kinetic', 'energy.potentialJ': 'Potential', 'energy.integratorJ': 'Integrator error' },
  },
];

export const LINE_KEYS = GROUPS.flatMap(({ lines }) => Object.keys(lines));
export const ACCOUNT_KEYS = [FUEL, ENGINE, GROUND, DISTANCE, AMENDED, RESIDUAL, ...LINE_KEYS];

export function totalOf({ lines }: Group, account: Account): number {
  return Object.keys(lines).reduce((sum, key) => sum + account[key], 0);
}

export function formatEnergy(joules: number): string {
  const size = Math.abs(joules);
  if (size >= 1e6) return formatValue(joules / 1e6, 'MJ', 3);
  if (size >= 1e3) return formatValue(joules / 1e3, 'kJ', 3);
  return formatValue(Math.round(joules * 10) / 10 || 0, 'J', 3);
}

export function formatShare(joules: number, account: Account): string {
  return account[FUEL] > 0 ? `${(Math.round((1000 * joules) / account[FUEL]) / 10 || 0).toFixed(1)}%` : '–';
}
