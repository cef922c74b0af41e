/** What a hunt may vary, and how a point of that space becomes settings. */
import { InputError } from '../../errors.ts';
import { clamp } from '../../math/scalar.ts';
import { whyNoEffect } from '../../scenario/no-effect.ts';
import { amendScenario } from '../../scenario/parse.ts';
import type { Scenario } from '../../scenario/schema.ts';
import { sensorSettings } from '../../scenario/sensors.ts';
import { OVERRIDE_PREFIX, pathOf } from '../../scenario/settings.ts';
import { PARAMETERS, type ParameterValues } from '../../vehicle/parameters.ts';
import { parseInterval } from '../sweep-plan.ts';

export interface Range {
  readonly key: string;
  readonly low: number;
  readonly high: number;
}

export interface Dimension extends Range {
  /** A `time` says when a fault strikes, and a `level` how hard. No seed is milder than another. */
  readonly kind: 'level' | 'time' | 'seed';
  /** The dimensions of one fault, such as an outage's time and length, have the same one, and are dropped together. */
  readonly fault: string;
  /** The clean run's value, from which a level's harshness is measured. */
  readonly clean: number;
  /** Values are multiples of ten to the minus this. */
  readonly decimals: number;
  /** It takes no fraction. */
  readonly whole: boolean;
}

/** A value for each dimension, or null where its fault is left out. */
export type Point = readonly (number | null)[];

/** An item of a list of stalls, outages or floats. */
const SPAN_KEY = /^(.+)\[(\d+)\]\.(atS|ms)$/;
const WHOLE_KEY = /^(seed|vehicle\.occupants|host\.(stepHz|maxCatchUpSteps)|controller\.maxSkippedCycles)$/;

export const MAX_SEVERITY = 4;

/** Faults that a field day might bring, at a severity of 1. They are a judgement, and not a survey. */
export function fieldFaults(scenario: Scenario, parameters: ParameterValues, severity: number): Range[] {
  const more = (key: string, amount: number, most = Infinity): Range => {
    const low = cleanValue(scenario, parameters, key) ?? 0;
    return { key, low, high: Math.min(most, low + amount * severity) };
  };
  const span = (list: string, ms: number): Range => more(`${list}[${listAt(scenario, list).length}].ms`, ms);
  return [
    span('link.outages', 150),
    span('controller.stalls', 60),
    span('host.stalls', 150),
    more('link.delayMs', 50),
    more('link.jitterMs', 15),
    more('link.loss', 0.03, 1),
    more('world.soilWater', 0.25, 1),
    more(`${OVERRIDE_PREFIX}cargo.mass_kg`, 200, 454),
    ...(scenario.sensors ? [span('sensors.gnss.outages', 1000)] : []),
    ...(scenario.sensors?.preset === 'rtk' ? [span('sensors.gnss.floats', 5000)] : []),
    { key: 'seed', low: 1, high: 1000 },
  ].filter(({ key, low, high }) => high > low && !whyNoEffect(scenario, key));
}

export class Space {
  readonly dimensions: readonly Dimension[];
  readonly scenario: Scenario;

  /** A new stall or outage that is given only a length may strike at any time. */
  constructor(scenario: Scenario, parameters: ParameterValues, given: readonly Range[]) {
    const twice = given.find(({ key }, i) => given.findIndex((other) => other.key === key) < i);
    if (twice) throw new InputError([{ key: twice.key, message: 'This is varied twice. Give one range.' }]);
    const isNew = (key: string): boolean => cleanValue(scenario, parameters, key) === undefined;
    const ranges = given.flatMap((range) => {
      const [, list, item, field] = SPAN_KEY.exec(range.key) ?? [];
      const other = `${list}[${item}].${field === 'ms' ? 'atS' : 'ms'}`;
      if (!list || !isNew(range.key) || given.some(({ key }) => key === other)) return [range];
      if (field === 'ms')
        return [
          range,
          { key: other, low: 0, high: scenario.durationS / (isOnWallClock(list) ? scenario.host.timeScale : 1) },
        ];
      throw new InputError([{ key: range.key, message: `This has no length. Vary ${other} too, or set it.` }]);
    });
    this.scenario = scenario;
    this.dimensions = ranges.map((range) => dimensionOf(range, cleanValue(scenario, parameters, range.key)));
    // A bad key or range is refused now, and not found in some trial.
    for (const end of ['low', 'high'] as const)
      amendScenario(scenario, this.settingsOf(this.dimensions.map((each) => each[end])));
  }

  get faults(): string[] {
    return [...new Set(this.dimensions.map(({ fault }) => fault))];
  }

  /** The value as it would be tried: in range, and rounded. */
  fit(index: number, value: number): number {
    const { low, high, decimals } = this.dimensions[index];
    return clamp(Number(value.toFixed(decimals)), low, high);
  }

  /** The position of the dimension that says how long a fault lasts, or -1. */
  lengthOf({ fault }: Dimension): number {
    return this.dimensions.findIndex((each) => each.fault === fault && each.kind === 'level');
  }

  without(point: Point, fault: string): Point {
    return point.map((value, i) => (this.dimensions[i].fault === fault ? null : value));
  }

  /** From 0 for the clean run. Each level adds its share of the way to the far end of its range. */
  harshness(point: Point): number {
    const share = ({ kind, low, high, clean }: Dimension, i: number): number =>
      kind === 'level' ? Math.abs((point[i] ?? clean) - clean) / Math.max(high - clean, clean - low) : 0;
    return this.dimensions.reduce((sum, dimension, i) => sum + share(dimension, i), 0);
  }

  /** New items of a list are numbered without holes, so a key's index may be lower than it was given. */
  settingsOf(point: Point): Record<string, number> {
    const added = new Map<string, string[]>();
    const entries = this.dimensions.flatMap(({ key }, i) => {
      const value = point[i];
      const [, list, item, field] = SPAN_KEY.exec(key) ?? [];
      const had = list ? listAt(this.scenario, list).length : 0;
      if (value === null) return [];
      if (!list || Number(item) < had) return [[key, value] as const];
      const items = added.get(list) ?? [];
      added.set(list, items.includes(item) ? items : [...items, item]);
      return [[`${list}[${had + added.get(list)!.indexOf(item)}].${field}`, value] as const];
    });
    return Object.fromEntries(entries);
  }
}

export function parseRanges(texts: readonly string[]): Range[] {
  return texts.map(parseInterval);
}

/** Sensors go by solver time. */
export function isOnWallClock(key: string): boolean {
  return !key.startsWith('sensors.');
}

/** If the settings only add or change stalls and outages: the earliest time at which one of those could tell. */
export function firstEffect(
  scenario: Scenario,
  settings: Readonly<Record<string, number>>,
): { wallS: number; solverS: number } | null {
  const first = { wallS: Infinity, solverS: Infinity };
  for (const key of Object.keys(settings)) {
    const [, list, item] = SPAN_KEY.exec(key) ?? [];
    // A link that keeps order looks at outages far ahead, as it sends a packet again and again.
    const ordered =
      scenario.link.inOrder || (typeof scenario.link.reverse === 'object' && scenario.link.reverse.inOrder);
    if (!/\.(stalls|outages|floats)$/.test(list ?? '') || ordered) return null;
    const clock = isOnWallClock(key) ? 'wallS' : 'solverS';
    first[clock] = Math.min(
      first[clock],
      settings[`${list}[${item}].atS`] ?? Infinity,
      listAt(scenario, list)[Number(item)]?.atS ?? Infinity,
    );
  }
  return first;
}

function dimensionOf(range: Range, clean: number | undefined): Dimension {
  const { key, low, high } = range;
  const [, list, item, field] = SPAN_KEY.exec(key) ?? [];
  const kind = key === 'seed' ? 'seed' : field === 'atS' ? 'time' : 'level';
  const whole = WHOLE_KEY.test(key) || PARAMETERS.some((each) => each.whole && OVERRIDE_PREFIX + each.key === key);
  // A level gets about a thousand values, and a time a millisecond.
  let decimals = 0;
  for (let count = high - low; count < 300 && decimals < 12; count *= 10) decimals++;
  return {
    ...range,
    kind,
    whole,
    fault: list ? `${list}[${item}]` : key,
    clean: clean ?? (field === 'ms' ? 0 : low),
    decimals: whole ? 0 : kind === 'time' ? 3 : decimals,
  };
}

function valueAt(root: unknown, key: string): unknown {
  return pathOf(key).reduce((node, part) => (node as Record<string, unknown> | undefined)?.[part], root);
}

function listAt(scenario: Scenario, key: string): { atS: number }[] {
  return (valueAt(scenario, key) as { atS: number }[] | undefined) ?? [];
}

function cleanValue(scenario: Scenario, parameters: ParameterValues, key: string): number | undefined {
  const [, , parameter] = pathOf(key);
  const resolved = { ...scenario, sensors: sensorSettings(scenario.sensors) };
  const occupants = key === 'vehicle.occupants' ? parameters['occupants.count'] : undefined;
  const value =
    valueAt(resolved, key) ?? occupants ?? (pathOf(key)[1] === 'overrides' ? parameters[parameter] : undefined);
  return typeof value === 'number' ? value : undefined;
}
