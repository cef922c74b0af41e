/** A trial in words. */
import { figure } from '../../numbers.ts';
import { METRICS } from '../../scenario/figures.ts';
import { listed } from '../../wording.ts';
import type { Moment } from './moments.ts';
import type { Trial } from './outcome.ts';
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
      return given.map(({ key, value }) => (key === 'seed' ? `seed ${value}` : `${key} at ${value}`));

    const [atS, ms] = (['time', 'level'] as const).map((kind) => given.find((each) => each.kind === kind)?.value);
    const moment = moments.find((each) => {
      const sinceS = (isOnWallClock(fault) ? each.wallS : each.solverS) - (atS ?? NaN);
      return sinceS >= -NEAR_S && sinceS <= (ms ?? 0) / 1000 + NEAR_S;
    });
    const length = ms === undefined ? '' : ` ${noun.includes(' of ') ? 'for' : 'of'} ${figure(ms, 'ms')}`;
    return [`${noun}${length}${atS === undefined ? '' : ` at ${atS} s`}${moment ? `, ${moment.label},` : ''}`];
  });
}

/** `cleanValue` is what the figure that broke came to with no fault. */
export function describeFailure(
  faults: readonly string[],
  failure: Trial['failures'][number],
  cleanValue: number | null,
): string {
  const { key, value, text } = failure;
  const unit = METRICS.find((metric) => metric.key === key)?.unit ?? '';
  const verb = (stem: string): string => (faults.length > 1 ? `together ${stem}` : `${stem}s`);
  const subject = listed(faults)
    .replaceAll(',,', ',')
    .replace(/^an? /, (article) => article.replace('a', 'A'));
  if (value === null || cleanValue === null) return `${subject} ${verb('fail')} the run: ${text}`;
  if (key === 'stop.distanceM' && value > cleanValue)
    return `${subject} ${verb('add')} ${figure(value - cleanValue, 'm', 2)} to the stop.`;
  return `${subject} ${verb('take')} ${key} from ${figure(cleanValue, unit)} to ${figure(value, unit)}.`;
}
