/** Units as people write them in headings: `km/h`, `kph`, `km_per_hr`, `degrees`, `m/s²`. */
import { wordsOf } from './cells.ts';

/** Of each kind: the spellings, and the size in the kind's first. */
const KINDS: Readonly<Record<string, readonly (readonly [RegExp, number])[]>> = {
  length: [
    [/^(m|met(er|re)s?)$/, 1],
    [/^cm$/, 0.01],
    [/^mm$/, 0.001],
    [/^km$/, 1000],
    [/^(ft|foot|feet)$/, 0.3048],
    [/^(yd|yards?)$/, 0.9144],
    [/^(mi|miles?)$/, 1609.344],
    [/^nmi$/, 1852],
  ],
  time: [
    [/^(s|secs?|seconds?)$/, 1],
    [/^ms$/, 0.001],
    [/^(min|minutes?)$/, 60],
    [/^(h|hrs?|hours?)$/, 3600],
  ],
  angle: [
    [/^(rad|radians?)$/, 1],
    [/^mrad$/, 0.001],
    [/^(°|deg|(decimal )?degrees?|dd) ?[nsew]?$/, Math.PI / 180],
    [/^rev$/, 2 * Math.PI],
  ],
  share: [
    [/^(%|percent|pct|pc)$/, 1],
    [/^fraction$/, 100],
  ],
  pressure: [
    [/^bar$/, 1],
    [/^kpa$/, 0.01],
    [/^psi$/, 0.0689476],
  ],
  torque: [[/^n[·. ]?m$/, 1]],
};

/** Units that stand for a rate. */
const RATES: readonly (readonly [RegExp, string])[] = [
  [/^mps$/, 'm/s'],
  [/^mps2$/, 'm/s2'],
  [/^(kph|kmh|kmph)$/, 'km/h'],
  [/^mph$/, 'mi/h'],
  [/^fps$/, 'ft/s'],
  [/^(kn|kts?|knots?)$/, 'nmi/h'],
  [/^dps$/, 'deg/s'],
  [/^rpm$/, 'rev/min'],
];

interface Unit {
  /** Such as `length/time`. */
  readonly kind: string;
  readonly size: number;
}

const GRAVITY: Unit = { kind: 'length/time2', size: 9.80665 };

function simpleUnit(text: string): Unit | undefined {
  for (const [kind, units] of Object.entries(KINDS)) {
    const size = units.find(([spelling]) => spelling.test(text))?.[1];
    if (size) return { kind, size };
  }
  return undefined;
}

function parseUnit(written: string): Unit | undefined {
  const text = written.normalize('NFKC').toLowerCase().trim();
  if (text === 'g') return GRAVITY;
  const rate = RATES.find(([spelling]) => spelling.test(text))?.[1] ?? text;
  const [, over, under, squared = ''] = /^(\S+) ?\/ ?([a-z]+)\^?(2)?$/.exec(rate) ?? [];
  if (under === undefined) return simpleUnit(text);
  const [top, time] = [simpleUnit(over), simpleUnit(under)];
  if (!top || time?.kind !== 'time') return undefined;
  return { kind: `${top.kind}/time${squared}`, size: top.size / time.size ** (squared ? 2 : 1) };
}

export function isUnit(text: string): boolean {
  return parseUnit(text) !== undefined;
}

/** What a value in the unit `from` is multiplied by to be in `to`. Undefined if the two are not of one kind. */
export function scaleBetween(from: string, to: string): number | undefined {
  const [given, wanted] = [from, to].map(parseUnit);
  if (given && given.kind === wanted?.kind) return given.size / wanted.size;
  return from.normalize('NFKC').toLowerCase() === to.normalize('NFKC').toLowerCase() ? 1 : undefined;
}

/** A heading without its unit, and that unit: `vx(m/s)` or `speed [km/h]`. */
export function splitUnit(heading: string): [name: string, unit: string] {
  const [, name, unit] = /^(.*?\S)\s*(?:[[(]([^[\]()]*)[\])])?$/s.exec(heading.replace(/^#\s*/, '')) ?? [];
  return [name ?? heading, unit ?? ''];
}

export interface Ending {
  /** The heading's words before its unit. */
  readonly words: string[];
  /** Undefined if it ends in none that fits. */
  readonly unit?: string;
}

/** Takes off a heading's end a unit that can be made into one of `wanted`, as in `speed_kph` or `gyroDegPerS`. */
export function endingOf(heading: string, wanted: readonly string[]): Ending {
  const takeOff = (words: string[]): Ending => {
    for (let length = Math.min(3, words.length - 1); length > 0; length--) {
      const unit = words.slice(-length).join('/').replace('/per/', '/');
      if (wanted.some((to) => scaleBetween(unit, to) !== undefined)) return { words: words.slice(0, -length), unit };
    }
    return { words };
  };
  const last = takeOff(wordsOf(heading));
  // A row of units may repeat the heading's.
  const again = takeOff(last.words);
  return again.unit && scaleBetween(again.unit, last.unit ?? '') === 1 ? { ...last, words: again.words } : last;
}
