/** The scenario's and the overrides' tables as JSON Schema, for the editors and the reference. */
import { z } from 'zod';
import type { JsonPath } from '../jsonc.ts';
import { AT_END_ADVICE, headingOf, METRICS } from './figures.ts';
import { PARAMETERS } from '../vehicle/parameters.ts';
import { SURFACE_NAMES } from '../world/soil.ts';
import { scenarioSchema } from './schema.ts';

export interface JsonSchema {
  type?: string | string[];
  description?: string;
  markdownDescription?: string;
  unit?: string;
  /** Said when the value is out of range. */
  advice?: string;
  default?: unknown;
  enum?: readonly unknown[];
  examples?: readonly unknown[];
  minimum?: number;
  maximum?: number;
  maxItems?: number;
  maxLength?: number;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: boolean | JsonSchema;
  items?: JsonSchema;
  anyOf?: JsonSchema[];
}

type Values = Readonly<Record<string, number>>;

let plain: JsonSchema | undefined;

function generate(): JsonSchema {
  return z.toJSONSchema(scenarioSchema, { io: 'input', target: 'draft-7' }) as JsonSchema;
}

/** The part of the scenario's schema at `path`. Of several forms, the object. */
export function schemaAt(path: JsonPath): JsonSchema | undefined {
  let node: JsonSchema | undefined = (plain ??= generate());
  for (const part of path) {
    const properties: JsonSchema['properties'] = node?.properties ?? {};
    node = typeof part === 'number' ? node?.items : Object.hasOwn(properties, part) ? properties[part] : undefined;
    node = node?.anyOf?.find((form) => form.properties) ?? node;
  }
  return node;
}

/** Every key of the scenario with its schema, parents first. `[]` stands for any item of a list. */
export function* scenarioKeys(node = schemaAt([])!, prefix = ''): Generator<[key: string, schema: JsonSchema]> {
  for (const [name, child] of Object.entries(node.properties ?? {})) {
    yield [prefix + name, child];
    if (child.items) yield* scenarioKeys(child.items, `${prefix}${name}[].`);
    for (const form of child.anyOf ?? [child]) yield* scenarioKeys(form, `${prefix}${name}.`);
  }
}

export function keyPaths(): string[] {
  return [...scenarioKeys()].map(([key]) => key);
}

/** `baseValues` are those of the vehicle file in use. */
export function overridesJsonSchema(baseValues: Values): JsonSchema {
  const properties: Record<string, JsonSchema> = {};
  for (const { key, unit, min, max, source, description, default: standard } of PARAMETERS) {
    const base = baseValues[key] ?? standard;
    const inUnit = (figure: string | number): string => `${figure} ${unit}`.trim();
    properties[key] = {
      type: ['number', 'boolean'],
      default: base,
      markdownDescription: [
        description,
        `**Base** ${inUnit(base)} · **Range** ${inUnit(`${min} to ${max}`)}`,
        `**Source** ${base === standard ? source : 'The vehicle file.'}`,
      ].join('\n\n'),
    };
  }
  return { type: 'object', properties };
}

export function scenarioJsonSchema(baseValues: Values): JsonSchema {
  const root = generate();
  for (const [, node] of scenarioKeys(root)) {
    const range = `**Range** ${node.minimum} to ${node.maximum} ${node.unit ?? ''}`.trim();
    const facts = [
      node.default === undefined || typeof node.default === 'object'
        ? ''
        : `**Default** ${JSON.stringify(node.default)}`,
      node.minimum === undefined ? '' : range,
    ];
    node.markdownDescription = `${node.description ?? ''}\n\n${facts.filter(Boolean).join(' · ')}`.trim();
  }
  const { vehicle, world, expect } = root.properties!;
  vehicle.properties!.overrides.properties = overridesJsonSchema(baseValues).properties;
  // Offered, and not enforced, since a tractor.json may add more.
  const { surface, fields } = world.properties!;
  surface.examples = fields.items!.properties!.soil.examples = SURFACE_NAMES;
  const bounds = METRICS.map((metric) => {
    const markdownDescription = `${headingOf(metric)}.${metric.atEnd ? ` ${AT_END_ADVICE}` : ''}`;
    return [metric.key, { ...(expect.additionalProperties as JsonSchema), markdownDescription }];
  });
  expect.properties = root.properties!.margin.properties = Object.fromEntries(bounds);
  return root;
}
