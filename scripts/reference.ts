/** Writes docs/reference.md from the scenario, parameter and channel tables. Run it with `npm run docs`. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { scenarioKeys, type JsonSchema } from '../src/core/scenario/json-schema.ts';
import { LINK_PRESETS } from '../src/core/scenario/link-settings.ts';
import { CHANNELS } from '../src/core/run/channels.ts';
import { METRICS } from '../src/core/scenario/figures.ts';
import { leaves } from '../src/core/kernel/tree.ts';
import { SENSOR_PRESETS } from '../src/core/scenario/sensors.ts';
import { SENSOR_SIGNALS } from '../src/core/sensing/sensors.ts';
import { PARAMETERS } from '../src/core/vehicle/parameters.ts';
import { KNOWN_CHANNELS } from '../src/host/measured/channels.ts';

export const REFERENCE_FILE = join(import.meta.dirname, '../docs/reference.md');

const code = (text: unknown): string => `\`${String(text)}\``;

function table(headings: string[], rows: unknown[][]): string {
  const line = (cells: unknown[]): string =>
    `| ${cells.map((cell) => String(cell).replaceAll('|', '\\|')).join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}

function valuesOf({ anyOf, enum: choices, minimum, maximum, unit = '', type }: JsonSchema): string {
  if (anyOf) return anyOf.map(valuesOf).join(', ');
  if (choices) return choices.map(code).join(', ');
  if (minimum !== undefined) return `${minimum} to ${maximum} ${unit}`;
  return { array: 'list', string: 'text', boolean: 'true or false' }[String(type)] ?? String(type);
}

export async function reference(): Promise<string> {
  const keys = [...scenarioKeys()].filter(([key, { properties }]) => !properties && !key.startsWith('link.reverse.'));
  const presets: Record<string, unknown>[] = Object.values(LINK_PRESETS);
  const text = `# Reference

\`npm run docs\` writes this page from the tables that the program itself uses.

## Scenario keys

\`[]\` stands for any item of a list. As an object, \`link.reverse\` takes the link's own keys.

${table(
  ['Key', 'Values', 'Default', 'Meaning'],
  keys.map(([key, schema]) => {
    const shown = !['undefined', 'object'].includes(typeof schema.default) && schema.default !== '';
    return [code(key), valuesOf(schema), shown ? code(schema.default) : '', schema.description];
  }),
)}

## Measures

\`expect\` may bound any of these, and [measures of your own](measures.md).

${table(
  ['Key', 'Meaning', 'Unit'],
  METRICS.map(({ key, label, unit }) => [code(key), label, unit]),
)}

## Link presets

These are estimates, not measurements. A key written beside a preset wins over it.

${table(
  ['Key', ...Object.keys(LINK_PRESETS).map(code)],
  Object.keys(LINK_PRESETS.wired).map((key) => [
    code(`link.${key}`),
    ...presets.map((preset) => code(JSON.stringify(preset[key]))),
  ]),
)}

## Sensor presets

These too are estimates. [Sensors](sensors.md) says how they are used.

${table(
  ['Key', ...Object.keys(SENSOR_PRESETS).map(code)],
  [...leaves(SENSOR_PRESETS.ideal, 'sensors')].map(([key], row) => [
    code(key),
    ...Object.values(SENSOR_PRESETS).map((preset) => code([...leaves(preset, '')][row][1])),
  ]),
)}

## Sensor signals

A run has these when its scenario has \`sensors\`.

${table(
  ['Key', 'Unit', 'Meaning'],
  SENSOR_SIGNALS.map(({ key, unit, meaning }) => [code(key), unit, meaning]),
)}

## Vehicle parameters

Most are estimates, and none has been checked against a real Ranger.

${table(
  ['Key', 'Default', 'Range', 'Meaning', 'Source'],
  PARAMETERS.map((p) => [code(p.key), `${p.default} ${p.unit}`, `${p.min} to ${p.max}`, p.description, p.source]),
)}

## Channels

Over a range, a level is summed up by its mean, a count by its sum, a total by its rise and a state by its last value.

${table(
  ['Key', 'Unit', 'Kind', 'Meaning'],
  CHANNELS.map(({ key, unit, aggregate, meaning }) => [code(key), unit, aggregate, meaning]),
)}

[A log](logs.md#map-columns-and-fields) may also have these:

${table(
  ['Key', 'Unit', 'Meaning'],
  [...KNOWN_CHANNELS.values()].slice(CHANNELS.length).map(({ key, unit, meaning }) => [code(key), unit, meaning]),
)}
`;
  return format(text, { ...(await resolveConfig(REFERENCE_FILE)), filepath: REFERENCE_FILE });
}

if (import.meta.main) writeFileSync(REFERENCE_FILE, await reference());
