/** What a run keeps of the files that describe its ground, so that it outlives them. */
import { z } from 'zod';
import { InputError } from '../errors.ts';
import { didYouMean } from '../suggest.ts';
import type { Origin, Position } from '../world/earth.ts';
import { tractorFile, type TractorFile } from '../world/tractor-file.ts';
import { bridgeOptions } from './outside.ts';
import type { Scenario } from './schema.ts';

/** Longitude and latitude on WGS 84, or else x and y in the world. */
export type Coordinates = readonly [x: number, y: number];

export interface Shape {
  /** Empty if it has none. */
  readonly name: string;
  readonly isArea: boolean;
  readonly inDegrees: boolean;
  /** A line, or an area's boundary and then its holes. */
  readonly parts: readonly (readonly Coordinates[])[];
}

export interface Survey {
  /** By the file's name as the scenario has it, less any #NAME. */
  readonly files: readonly { readonly file: string; readonly shapes: readonly Shape[] }[];
  /** The middle of an elevation file that says where it lies. */
  readonly terrainOrigin?: Origin | undefined;
  readonly soils?: TractorFile | undefined;
}

const degrees = z.number().min(-360).max(360);
const part = z.array(z.tuple([z.number(), z.number()])).min(1);
const shape = z.object({ name: z.string(), isArea: z.boolean(), inDegrees: z.boolean(), parts: z.array(part).min(1) });
const axes = z.tuple([z.number(), z.number(), z.number(), z.number()]).optional();

/** For one that arrives in a bundle or a sweep file. */
export const surveySchema: z.ZodType<Survey> = z.object({
  files: z.array(z.object({ file: z.string(), shapes: z.array(shape).min(1) })),
  terrainOrigin: z.object({ latitudeDeg: degrees, longitudeDeg: degrees, axes }).optional(),
  soils: tractorFile.optional(),
});

/** The part of a RunSetup that says where things are. */
export interface Surveyed {
  readonly scenario: Scenario;
  readonly survey?: Survey | undefined;
}

/** The core reads no file, and its caller has not read this one. */
export class UnreadFile extends InputError {
  constructor(key: string, file: string) {
    super([{ key, message: `Load "${file}" into the setup.` }]);
  }
}

/** A scenario key that names a file of shapes. */
export interface ShapeUse {
  readonly key: string;
  readonly file: string;
  /** What follows a # after the file's extension. */
  readonly name: string | undefined;
  readonly wantsArea: boolean;
}

export function shapeUse(key: string, named: string): ShapeUse {
  const [, file = named, name] = /^(.*?\.\w{2,7})#([^/\\]*)$/.exec(named) ?? [];
  return { key, file, name, wantsArea: key.endsWith('boundary') };
}

/** Boundaries come first, so that adding a route to a field leaves its origin alone. */
export function shapeUses({ world, route }: Scenario): ShapeUse[] {
  const named = [
    ...world.fields.map(({ boundary }, i) => [`world.fields[${i}].boundary`, boundary] as const),
    ...world.fields.map(({ abLine }, i) => [`world.fields[${i}].abLine`, abLine] as const),
    ['route.file', route.file] as const,
  ];
  return named.flatMap(([key, file]) => (typeof file === 'string' ? shapeUse(key, file) : []));
}

/** At least one. Where a file has no area, a line that was driven or walked round the field serves as one. */
export function shapesFor(survey: Survey | undefined, { key, file, name, wantsArea }: ShapeUse): readonly Shape[] {
  const all = survey?.files.find((each) => each.file === file)?.shapes;
  if (!all?.length) throw new UnreadFile(key, file);
  const named = name === undefined ? all : all.filter((shape) => shape.name === name);
  if (named.length === 0) {
    const names = all.map((shape) => shape.name).filter(Boolean);
    const advice =
      didYouMean(name!, names) || (names.length > 0 ? `It has ${listNames(all)}.` : 'Its shapes have no names.');
    throw new InputError([{ key, message: `${file} has no shape called "${name}". ${advice}` }]);
  }
  const suited = named.filter(({ isArea }) => isArea === wantsArea);
  return suited.length > 0 ? suited : named;
}

export function listNames(shapes: readonly Shape[]): string {
  const names = [...new Set(shapes.map(({ name }) => name).filter(Boolean))].map((name) => `"${name}"`);
  return [...names.slice(0, 8), ...(names.length > 8 ? ['and more'] : [])].join(', ');
}

export function positionOf([longitudeDeg, latitudeDeg]: Coordinates): Position {
  return { latitudeDeg, longitudeDeg };
}

const UNSET = bridgeOptions.parse({});

/** `bridge.latitudeDeg` and `longitudeDeg`, the older names of the origin, unless they are at their defaults. */
export function bridgeOrigin({ bridge: { latitudeDeg, longitudeDeg } }: Scenario): Position | undefined {
  const given = latitudeDeg !== UNSET.latitudeDeg || longitudeDeg !== UNSET.longitudeDeg;
  return given ? { latitudeDeg, longitudeDeg } : undefined;
}

export interface Anchor {
  readonly origin: Origin;
  /** What decided it: a key, the terrain, a file of shapes, or nothing. */
  readonly from: 'key' | 'terrain' | 'file' | 'default';
}

export function anchorOf({ scenario, survey }: Surveyed): Anchor {
  const { origin } = scenario.world;
  const axes = origin && survey?.terrainOrigin?.axes;
  // Wherever the terrain is put, its columns still run as they do on its map.
  const given = axes ? { ...origin, axes } : (origin ?? bridgeOrigin(scenario));
  if (given) return { origin: given, from: 'key' };
  if (survey?.terrainOrigin) return { origin: survey.terrainOrigin, from: 'terrain' };
  const first = shapeUses(scenario)
    .flatMap((use) => shapesFor(survey, use))
    .find(({ inDegrees }) => inDegrees);
  return first ? { origin: positionOf(first.parts[0][0]), from: 'file' } : { origin: UNSET, from: 'default' };
}

/** Where the world lies on the earth. Files are placed by it, and GPS fixes made. */
export function originOf(surveyed: Surveyed): Origin {
  return anchorOf(surveyed).origin;
}
