/** Reads the user's tractor.json. */
import { z } from 'zod';
import { InputError, type Problem } from '../../core/errors.ts';
import { parseJsonc, type JsonPath } from '../../core/jsonc.ts';
import { keyOf } from '../../core/scenario/settings.ts';
import { didYouMean } from '../../core/suggest.ts';
import { mergeTractor } from '../../core/world/soil.ts';
import { soilEntry, templateEntry, tractorFile, type TractorFile } from '../../core/world/tractor-file.ts';
import { readTextFile } from '../text.ts';

const MAX_BYTES = 2 ** 20;
const MAX_PROBLEMS = 10;
type Fault = readonly [path: JsonPath, message: string];

export function readSoilsFile(file: string): TractorFile {
  const { value, locate } = parseJsonc(readTextFile(file, { maxBytes: MAX_BYTES }), file);
  const { data, error } = tractorFile.safeParse(value);
  const faults = data ? [...contradictions(data)] : error.issues.map(faultOf);
  if (faults.length === 0) return data!;
  const problemOf = ([path, message]: Fault): Problem => ({
    ...locate(path),
    ...(path.length > 0 && { key: keyOf(path) }),
    message,
  });
  throw new InputError(faults.slice(0, MAX_PROBLEMS).map(problemOf));
}

const KEYS = [tractorFile, soilEntry, templateEntry].flatMap(({ shape }) => Object.keys(shape));

function faultOf(issue: z.core.$ZodIssue): Fault {
  const path = issue.path as JsonPath;
  if (issue.code === 'unrecognized_keys') {
    return [[...path, issue.keys[0]], `There is no such key here. ${didYouMean(issue.keys[0], KEYS) || 'Remove it.'}`];
  }
  if (issue.code === 'too_big') return [path, `Give at most ${issue.maximum}.`];
  if (issue.code === 'too_small') return [path, `Give at least ${issue.minimum}.`];
  if (issue.code === 'invalid_type' && issue.expected === 'nonoptional') return [path, 'This is missing. Add it.'];
  if (issue.code === 'invalid_type')
    return [path, `Give ${/^[aeiou]/.test(issue.expected) ? 'an' : 'a'} ${issue.expected}.`];
  return [path, issue.code === 'invalid_key' ? issue.issues[0].message : issue.message];
}

function* contradictions(file: TractorFile): Generator<Fault> {
  const { templates, soils, cone_index } = mergeTractor(file);
  const lacks = (entry: object, { shape }: z.ZodObject): string => {
    const missing = Object.keys(shape).filter((key) => !(key in entry));
    return missing.length > 0 ? `This name is new, so it needs every figure. Add ${missing.join(', ')}.` : '';
  };
  for (const name of Object.keys(file.templates ?? {})) {
    const clash = soils.some((soil) => soil.name === name) ? 'A soil has this name too. Rename one of them.' : '';
    const message = clash || lacks(templates[name], templateEntry);
    if (message) yield [['templates', name], message];
  }
  for (const [i, { name }] of (file.soils ?? []).entries()) {
    const soil = soils.find((each) => each.name === name)!;
    if (Object.hasOwn(templates, name) || file.soils!.findIndex((each) => each.name === name) < i) {
      yield [['soils', i, 'name'], 'Another surface has this name. Rename one of them.'];
    } else if (lacks(soil, soilEntry)) {
      yield [['soils', i], lacks(soil, soilEntry)];
    } else if (!(soil.wilting < soil.field_capacity && soil.field_capacity < soil.saturation)) {
      yield [['soils', i], 'Its water contents are out of order. Make wilting < field_capacity < saturation.'];
    } else if (!Object.hasOwn(cone_index.fits, soil.unified_class)) {
      const classes = Object.keys(cone_index.fits).join(', ');
      yield [
        ['soils', i, 'unified_class'],
        `There is no fit for this class. Use one of ${classes}, or add one to cone_index.fits.`,
      ];
    }
  }
}
