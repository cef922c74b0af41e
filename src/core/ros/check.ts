/** Checks messages that come as JSON. */
import { didYouMean } from '../suggest.ts';
import { BadMessage, type RosMessage } from './commands.ts';
import { fieldsOf, type MessageField } from './definitions.ts';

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
  const fields = fieldsOf(type);
  const unknown: string[] = [];
  for (const name in message) {
    const value = message[name];
    const field = fields.find((candidate) => candidate.name === name);
    const place = path === '' ? name : `${path}.${name}`;
    if (!field) {
      const names = fields.map((other) => other.name);
      unknown.push(`There is no field ${show(place)}. ${didYouMean(name, names)}`.trim());
    } else if (value === null || name === 'header') {
      // The vehicle never reads a command's header, so every spelling of its stamp is as good as another.
    } else if (field.isComplex) unknown.push(...checkMessage(field.type, value, place));
    else checkValue(field, value, place);
  }
  return unknown;
}

function checkValue({ type }: MessageField, value: unknown, place: string): void {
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
