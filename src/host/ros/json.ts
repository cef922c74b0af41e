/** ROS messages as rosbridge clients write them. */
import { didYouMean } from '../../core/suggest.ts';
import { BadMessage, type RosMessage } from './commands.ts';
import { definitionsOf, type Field } from './definitions.ts';

const STRING_OR_BARE_WORD = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?Infinity|NaN/gs;

/** JSON, and the bare NaN, Infinity and -Infinity that Python writes. Throws a SyntaxError for anything else. */
export function parseLooseJson(text: string): unknown {
  if (!/Infinity|NaN/.test(text)) return JSON.parse(text);
  // JSON has no NaN, so it goes through as a string that the text cannot already hold.
  const nan = crypto.randomUUID();
  const strict = text.replace(STRING_OR_BARE_WORD, (token) =>
    token[0] === '"' ? token : token === 'NaN' ? `"${nan}"` : ` ${token.replace('Infinity', '1e999')} `,
  );
  return JSON.parse(strict, (_key, value: unknown) => (value === nan ? NaN : value));
}

export function isObject(value: unknown): value is RosMessage {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * Checks a command against its known type, and throws BadMessage for a value of the wrong kind. Fields may be missing
 * or null. Returns a note on each field that the type does not have.
 */
export function checkMessage(type: string, message: unknown, path = ''): string[] {
  if (!isObject(message)) {
    const example = path === '' ? '' : ', such as {"value": 4}';
    throw new BadMessage(`${path || 'msg'} must be an object${example}, not ${show(message)}.`);
  }
  const fields = definitionsOf(type)[0].definitions;
  const unknown: string[] = [];
  for (const name in message) {
    const value = message[name];
    const field = fields.find((candidate) => candidate.name === name && !candidate.isConstant);
    const place = path === '' ? name : `${path}.${name}`;
    if (!field) {
      const names = fields.filter(({ isConstant }) => !isConstant).map((other) => other.name);
      unknown.push(`There is no field ${show(place)}. ${didYouMean(name, names)}`.trim());
    } else if (value === null || name === 'header') {
      // The vehicle never reads a command's header, so every spelling of its stamp is as good as another.
    } else if (field.isComplex) unknown.push(...checkMessage(field.type, value, place));
    else checkValue(field, value, place);
  }
  return unknown;
}

function checkValue({ type }: Field, value: unknown, place: string): void {
  const [fits, wanted] =
    type === 'bool'
      ? [typeof value === 'boolean', 'true or false']
      : type === 'uint8'
        ? [typeof value === 'number' && value === (value & 0xff), 'a whole number from 0 to 255']
        : [typeof value === 'number', 'a number'];
  if (!fits) throw new BadMessage(`${place} must be ${wanted}, not ${show(value)}.`);
}

/** A client's value, short enough to quote back. */
export function show(value: unknown): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'an object';
  return typeof value === 'string' ? JSON.stringify(value.slice(0, 80)) : String(value);
}
