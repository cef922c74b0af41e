/** A scenario file is edited in two parts: its `vehicle.overrides` in the Overrides editor, and the rest in Scenario. */
import { findNodeAtLocation, parse, parseTree, type Node, type ParseError } from 'jsonc-parser';
import { InputError } from '../../core/errors.ts';
import { withValue } from '../../core/jsonc-edit.ts';
import { isJsonObject } from '../../core/jsonc.ts';
import type { Draft } from '../../protocol/session.ts';

export type Texts = Pick<Draft, 'scenarioText' | 'overridesText'>;

export const NO_OVERRIDES = '{\n}\n';
const PATH = ['vehicle', 'overrides'];
/** It keeps their place in the file. */
const STAND_IN = '{ /* in the Overrides tab */ }';

export function isSameText(a: Texts, b: Texts): boolean {
  return a.scenarioText === b.scenarioText && a.overridesText === b.overridesText;
}

export function splitFile(text: string): Texts {
  const node = overridesNode(text);
  if (node?.type !== 'object' || !objectOf(text)) return { scenarioText: text, overridesText: NO_OVERRIDES };
  const own = sourceOf(text, node).replaceAll(`\n${indentAt(text, node)}`, '\n');
  return { scenarioText: replaced(text, node, STAND_IN), overridesText: `${own}\n` };
}

/** The text of the file, with comments kept. Throws if a mistake in either part leaves the overrides no place. */
export function joinFile({ scenarioText, overridesText }: Texts): string {
  const place = overridesNode(scenarioText);
  const isStandIn = place !== undefined && sourceOf(scenarioText, place) === STAND_IN;
  if (/^\s*(\{\s*\}\s*)?$/.test(overridesText)) return isStandIn ? replaced(scenarioText, place, '{}') : scenarioText;

  const [overrides, scenario] = [objectOf(overridesText), objectOf(scenarioText)];
  if (!overrides || !scenario || !isJsonObject(scenario.vehicle ?? {}) || (place && place.type !== 'object')) {
    const editor = overrides ? 'Scenario' : 'Overrides';
    throw new InputError(`The overrides are saved inside the scenario, so mend the mistake in ${editor} first.`);
  }
  if (place?.children?.length) {
    const text = scenarioText.replace(' /* in the Overrides tab */', '');
    return Object.entries(overrides).reduce((all, [key, value]) => withValue(all, [...PATH, key], value), text);
  }
  const text = place ? scenarioText : withValue(scenarioText, PATH, {});
  const node = overridesNode(text)!;
  // A comment outside the braces moves inside them, where it cannot swallow what follows.
  const root = parseTree(overridesText)!;
  const outside = `${overridesText.slice(0, root.offset)}\n${overridesText.slice(root.offset + root.length)}`.trim();
  const own = sourceOf(overridesText, root).replace('{', () => (outside ? `{\n  ${outside}\n` : '{'));
  return replaced(text, node, own.replaceAll(/\n(?=.)/g, `\n${indentAt(text, node)}`));
}

/** The user's overrides, with each change on disk to a key that they have left alone. */
export function mergeOverrides(saved: string, edited: string, onDisk: string): string {
  if (edited === saved) return onDisk;
  const [base, mine, theirs] = [saved, edited, onDisk].map(objectOf);
  if (!base || !mine || !theirs) return edited;
  return Object.keys({ ...base, ...theirs })
    .filter((key) => theirs[key] !== base[key] && mine[key] === base[key])
    .reduce((text, key) => withValue(text, [key], theirs[key]), edited);
}

function objectOf(text: string): Record<string, unknown> | undefined {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  return errors.length === 0 && isJsonObject(value) ? value : undefined;
}

function overridesNode(text: string): Node | undefined {
  const root = text.includes('"overrides"') ? parseTree(text) : undefined;
  return root && findNodeAtLocation(root, PATH);
}

function sourceOf(text: string, { offset, length }: Node): string {
  return text.slice(offset, offset + length);
}

function replaced(text: string, { offset, length }: Node, source: string): string {
  return text.slice(0, offset) + source + text.slice(offset + length);
}

function indentAt(text: string, { offset }: Node): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))![0];
}
