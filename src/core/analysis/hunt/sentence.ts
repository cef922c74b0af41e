/** A trial in words. */
import { metricsOf, valueOf } from '../../measure/figures.ts';
import type { Summary } from '../../measure/summary.ts';
import { figure } from '../../numbers.ts';
import { schemaAt } from '../../scenario/json-schema.ts';
import { pathOf } from '../../scenario/settings.ts';
import { PARAMETERS } from '../../vehicle/parameters.ts';
import { listed } from '../../wording.ts';
import type { Moment } from './moments.ts';
import type { Trial } from './outcome.ts';
import type { Shrunk } from './shrink.ts';
import { isOnWallClock, type Point, type Space } from './space.ts';

const SPANS: readonly (readonly [RegExp, string])[] = [
  [/^link\.reverse/, 'an outage of the way back'],
  [/^link\./, 'an outage'],
  [/^controller\./, 'a stall of the controller'],
  [/^host\./, 'a stall of the host'],
  [/floats/, 'a drop to RTK float'],
  [/^sensors\./, 'a GNSS outage'],
];

/** A moment is named if it comes within the fault, or this soon after it. */
const NEAR_S = 0.1;

export function describeFaults(space: Space, point: Point, moments: readonly Moment[]): string[] {
  return space.faults.flatMap((fault) => {
    const given = space.dimensions.flatMap((each, i) =>
      each.fault === fault && point[i] !== null ? [{ ...each, value: point[i] }] : [],
    );
    if (given.length === 0) return [];
    const [, noun] = (given[0].key !== fault && SPANS.find(([keys]) => keys.test(fault))) || [];
    if (!noun || /script/.test(fault))
      return given.map(({ key, value }) => (key === 'seed' ? `seed ${value}` : `${key} at ${withUnit(key, value)}`));

    const [atS, ms] = (['time', 'level'] as const).map((kind) => given.find((each) => each.kind === kind)?.value);
    const moment = moments.find((each) => {
      const sinceS = (isOnWallClock(fault) ? each.wallS : each.solverS) - (atS ?? NaN);
      return sinceS >= -NEAR_S && sinceS <= (ms ?? 0) / 1000 + NEAR_S;
    });
    const length = ms === undefined ? '' : ` ${noun.includes(' of ') ? 'for' : 'of'} ${figure(ms, 'ms')}`;
    return [`${noun}${length}${atS === undefined ? '' : ` at ${atS} s`}${moment ? `, ${moment.label},` : ''}`];
  });
}

/** With every digit, since it is there to be typed in again. */
function withUnit(key: string, value: number): string {
  const path = pathOf(key);
  const { unit = '' } =
    (path[1] === 'overrides' ? PARAMETERS.find((each) => each.key === path[2]) : schemaAt(path)) ?? {};
  return unit === 'count' ? `${value}` : `${value} ${unit}`.trim();
}

/** What a reader would not assume of a failure that is said to be the mildest within the ranges, or nothing. */
export function describeShrinking(space: Space, { point, settled }: Shrunk): string {
  const remarks = space.dimensions.flatMap(({ key, kind, fault, low, high, clean }, i) => {
    const value = point[i];
    if (kind !== 'level' || value === null) return [];
    if (value < low || value > high) return `It fails with ${key} milder than its range of ${low} to ${high}.`;
    const isUnset = value === clean && fault === key;
    return isUnset ? `The scenario gives ${key} no value to go back to, so nothing below ${low} was tried.` : [];
  });
  return [...remarks, ...(settled ? [] : ['It was not made as mild as it can be, so less may fail too.'])].join(' ');
}

export function describeFailure(faults: readonly string[], failure: Trial['failures'][number], clean: Summary): string {
  const { key, value, text } = failure;
  const cleanValue = failure.mishap ? null : valueOf(clean, key);
  const unit = metricsOf([clean]).find((metric) => metric.key === key)?.unit ?? '';
  const verb = (stem: string): string => (faults.length > 1 ? `together ${stem}` : `${stem}s`);
  const subject = listed(faults)
    .replaceAll(',,', ',')
    .replace(/^an? /, (article) => article.replace('a', 'A'));
  if (value === null || cleanValue === null) return `${subject} ${verb('fail')} the run: ${text}`;
  if (key === 'stop.distanceM' && value > cleanValue)
    return `${subject} ${verb('add')} ${figure(value - cleanValue, 'm', 2)} to the stop.`;
  return `${subject} ${verb('take')} ${key} from ${figure(cleanValue, unit)} to ${figure(value, unit)}.`;
}
