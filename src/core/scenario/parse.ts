import { InputError, type Problem } from '../errors.ts';
import { isJsonObject, parseJsonc, type JsonPath } from '../jsonc.ts';
import { checkOverrides } from '../vehicle/parameters.ts';
import { LINK_PRESETS } from './link-settings.ts';
import { mistakesInLongLists } from './long-lists.ts';
import { describeMistakes, mistakesOf, type Mistake } from './mistakes.ts';
import { brokenRules } from './rules.ts';
import { scenarioSchema, type Scenario } from './schema.ts';
import { pathOf, withSettings, type Settings } from './settings.ts';

export interface ParseOptions {
  /** Named in messages. */
  readonly file?: string;
  readonly settings?: Settings;
  /** Used where the scenario is silent. */
  readonly defaults?: Partial<Pick<Scenario, 'name' | 'durationS'>>;
  /** Used where it gives neither coordinate of the start. */
  readonly start?: { readonly xM: number; readonly yM: number; readonly yawRad?: number } | null;
}

/** Reads a scenario's text. An InputError lists the first mistakes, each with its key and line. */
export function parseScenario(text: string, { file, settings = {}, defaults, start }: ParseOptions = {}): Scenario {
  const { value, locate } = parseJsonc(text, file);
  if (!isJsonObject(value)) throw new InputError([{ ...locate([]), message: 'A scenario is an object. Write { }.' }]);
  const setPaths = Object.keys(settings).map(pathOf);
  const wasSet = (path: JsonPath): boolean =>
    setPaths.some((set) => set.every((part, i) => i >= path.length || part === path[i]));

  const { $schema: _editorHint, ...document } = { ...defaults, ...value } as Record<string, unknown>;
  return check(withStart(withSettings(document, settings), start), (path) => (wasSet(path) ? {} : locate(path)));
}

/** A resolved scenario with some settings changed. */
export function amendScenario(scenario: Scenario, settings: Settings): Scenario {
  return check(withSettings(scenario, settings), () => ({}));
}

/** The vehicle's overrides as numbers, with 0 and 1 for booleans. */
export function numericOverrides(overrides: Readonly<Record<string, unknown>>): Record<string, number> {
  return Object.fromEntries(Object.entries(overrides).map(([key, value]) => [key, Number(value)]));
}

function check(document: unknown, locate: (path: JsonPath) => Partial<Problem>): Scenario {
  const early = describeMistakes(mistakesInLongLists(document), locate);
  if (early.length > 0) throw new InputError(early);

  const result = scenarioSchema.safeParse(withPreset(document), { reportInput: true });
  const mistakes = result.success ? [...brokenRules(result.data)] : result.error.issues.flatMap((i) => mistakesOf(i));
  mistakes.push(...overrideMistakes(document));
  if (result.success && mistakes.length === 0) return result.data;
  throw new InputError(describeMistakes(mistakes, locate));
}

export function withStart(document: unknown, start: ParseOptions['start']): unknown {
  const given = isJsonObject(document) && isJsonObject(document.vehicle) ? document.vehicle.start : undefined;
  if (!start || (isJsonObject(given) && ('xM' in given || 'yM' in given))) return document;
  const left = Object.entries(start).filter(([key]) => !(isJsonObject(given) && key in given));
  return withSettings(document, Object.fromEntries(left.map(([key, value]) => [`vehicle.start.${key}`, value])));
}

/** A preset fills in what the link leaves out, key by key. */
function withPreset(document: unknown): unknown {
  if (!isJsonObject(document) || !isJsonObject(document.link)) return document;
  const { link } = document;
  const [, preset] = Object.entries(LINK_PRESETS).find(([name]) => name === link.preset) ?? [];
  if (preset === undefined) return document;
  const burst = isJsonObject(link.burst) ? { burst: { ...preset.burst, ...link.burst } } : {};
  return { ...document, link: { ...preset, ...link, ...burst } };
}

function overrideMistakes(document: unknown): Mistake[] {
  const overrides = isJsonObject(document) && isJsonObject(document.vehicle) ? document.vehicle.overrides : undefined;
  if (!isJsonObject(overrides)) return [];
  // The schema has already objected to values of any other type.
  const figures = Object.entries(overrides).filter(([, value]) => ['number', 'boolean'].includes(typeof value));
  return checkOverrides(numericOverrides(Object.fromEntries(figures))).map(({ key = '', message }) => ({
    path: ['vehicle', 'overrides', key],
    message,
  }));
}
