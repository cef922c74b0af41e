/** The known message types in the form that the CDR libraries take. */
import { parse } from '@foxglove/rosmsg';
import { fullText } from '../../core/ros/definitions.ts';

type Definition = ReturnType<typeof parse>[number];
export type Field = Definition['definitions'][number];

const parsed = new Map<string, Definition[]>();

/** A known type's parsed definition, then those that it depends on. */
export function definitionsOf(type: string): Definition[] {
  let definitions = parsed.get(type);
  if (!definitions) parsed.set(type, (definitions = parse(fullText(type), { ros2: true })));
  return definitions;
}
