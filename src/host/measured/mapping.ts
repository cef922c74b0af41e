/** The user's word on which columns or fields are which channels, as in `dbw.steeringDeg = delta [rad]`. */
import { InputError } from '../../core/errors.ts';
import type { Channel } from '../../core/kernel/channel.ts';
import { compileExpression, type Expression } from '../../core/kernel/expression.ts';
import { didYouMean } from '../../core/suggest.ts';
import { wordsOf } from '../logs/cells.ts';
import { endingOf, isUnit, scaleBetween, splitUnit } from '../logs/units.ts';
import { KNOWN_CHANNELS, LATITUDE, level, LONGITUDE } from './channels.ts';

/** By the channel's key: a column, a field such as `/imu.angular_velocity.z`, or an expression. A unit may follow in brackets. */
export type Mapping = Readonly<Record<string, string>>;

/** The key of a signal that is not every run's. */
const OWN_KEY = /^(log|user|route|sensors)\.[\w.]{1,150}$/;

/** What a value in `unit` is multiplied by to be the channel's. Undefined if the two are not of one kind. */
function scaleOf(unit: string, channel: Channel): number | undefined {
  return unit === '' ? 1 : scaleBetween(unit, channel.unit);
}

/** The unit that ends a name such as `speed_kph` or `gyroDegPerS`. Empty unless it is of the channel's kind. */
function unitEnding(heading: string, { unit }: Channel): string {
  // People leave the time out of a rate, as in `yaw_rate_deg`.
  return endingOf(heading, [unit]).unit ?? (unit.endsWith('/s') ? endingOf(`${heading} s`, [unit]).unit : '') ?? '';
}

/** One channel, worked out from the log's own columns or fields. */
export interface Formula {
  readonly channel: Channel;
  /** As it was written, and the unit if one that matters was read from the column's name. */
  readonly text: string;
  readonly expression: Expression;
  readonly scale: number;
  /** It is one column or field, and neither the mapping nor its name gives a unit. */
  readonly lacksUnit: boolean;
  /** It is a column that nobody named, so it is dropped if it holds no numbers. */
  readonly isUnasked?: true;
}

/** `headings` are those of a CSV file. A column that is named alone brings the unit in its heading. */
export function formulaOf(key: string, text: string, headings: readonly string[]): Formula {
  const written = text.trim();
  const [, before, given] = columnNamed(written, headings) ? [] : (/^(.*\S)\s+\[([^[\]]+)\]$/s.exec(written) ?? []);
  const source = before ?? written;
  const heading = columnNamed(source, headings);
  const unit = given ?? (heading === undefined ? '' : splitUnit(heading)[1]);
  const channel = KNOWN_CHANNELS.get(key) ?? ownChannel(key, unit, written);
  const implied = unit === '' && heading !== undefined ? unitEnding(heading, channel) : '';
  const scale = scaleOf(unit || implied, channel);
  if (scale === undefined) {
    const remedy = `Give its unit, as in "${source} [${channel.unit}]", or convert it with an expression.`;
    throw new InputError([
      {
        key,
        message: `"${source}" is in ${unit}, which cannot be made into ${channel.unit || 'a pure number'}. ${remedy}`,
      },
    ]);
  }
  const isName = heading !== undefined || /^\/[\w/.]+$/.test(source);
  const shown = implied !== '' && scale !== 1 ? `${written} [${implied}]` : written;
  try {
    const expression = compileExpression(isName ? JSON.stringify(source) : source);
    return { channel, text: shown, scale, expression, lacksUnit: isName && unit + implied === '' };
  } catch (error) {
    throw error instanceof InputError ? new InputError([{ key, message: error.message }]) : error;
  }
}

function ownChannel(key: string, unit: string, text: string): Channel {
  if (OWN_KEY.test(key)) return level(key, unit.slice(0, 50), `The log's ${text}`);
  const message = `There is no such channel. ${didYouMean(key, KNOWN_CHANNELS.keys())} One of your own begins with "log.".`;
  throw new InputError([{ key, message }]);
}

/** The heading that a name stands for, with or without its unit, and failing that in another letter case or brackets. */
export function columnNamed(name: string, headings: readonly string[]): string | undefined {
  const find = (plain: (text: string) => string): string | undefined =>
    headings.find((heading) => plain(heading) === plain(name)) ??
    headings.find((heading) => plain(splitUnit(heading)[0]) === plain(name));
  return find((text) => text) ?? find((text) => text.toLowerCase().replace(/\s*[[(](.*)[\])]$/, ' [$1]'));
}

/** A latitude and a longitude, if there are both. `Lat (g)` is none, and the brackets of `Lat (WGS84)` hold no unit. */
function placeByHeading(headings: readonly string[]): Mapping {
  const find = (name: string): string | undefined => {
    const pattern = new RegExp(`^((gps|gnss|field) )?(${name})( (deg|degrees|rad))?( [nsew]){0,2}$`);
    const heading = headings.find((each) => pattern.test(wordsOf(splitUnit(each)[0]).join(' ')));
    const [, unit] = splitUnit(heading ?? '');
    if (unit !== '' && !isUnit(unit)) return `${heading} [deg]`;
    return scaleBetween(unit || 'deg', 'deg') ? heading : undefined;
  };
  const [latitude, longitude] = [find('lat|latitude'), find('long?|lng|longitude')];
  return latitude && longitude ? { [LATITUDE]: latitude, [LONGITUDE]: longitude } : {};
}

/** The columns that are headed with a channel's key, in any letter case, or as a place on the earth. */
export function mappingByHeading(headings: readonly string[]): Mapping {
  const plain = (text: string): string => text.toLowerCase().replace(/[\s_]/g, '');
  const known = new Map([...KNOWN_CHANNELS.keys()].map((key) => [plain(key), key]));
  const keyed = headings.flatMap((heading) => {
    const [name] = splitUnit(heading);
    const key = known.get(plain(name)) ?? OWN_KEY.exec(name)?.[0];
    return key === undefined ? [] : [[key, heading]];
  });
  return { ...placeByHeading(headings), ...Object.fromEntries(keyed) };
}

/** The key that a column or a field gets as a signal of its own. */
export function signalKeyOf(name: string): string {
  const parts = splitUnit(name)[0]
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .split(/[/.]/)
    .map((part) => part.replace(/\W+/g, '_').replace(/^_|_$/g, ''));
  return ['log', ...parts.filter(Boolean).map((part) => part.replace(/^\d/, 'n$&'))].join('.').slice(0, 150);
}

/** `KEY=SOURCE`, or a column or a field alone, which becomes a signal under its own name. */
export function parseMapping(lines: readonly string[]): Mapping {
  return Object.fromEntries(
    lines.map((line) => {
      const [, key, text] = /^\s*([\w.]+)\s*=(?!=)(.*)$/s.exec(line) ?? [];
      return key === undefined ? [signalKeyOf(line.trim()), line.trim()] : [key, text.trim()];
    }),
  );
}
