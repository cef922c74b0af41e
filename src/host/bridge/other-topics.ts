/** Topics that are not the vehicle's. Clients talk to one another on them, and the run records their numbers. */
import { isSignalName, MAX_SIGNALS } from '../../core/control/program/answer.ts';
import { isObject } from '../../core/ros/check.ts';
import { BadMessage, type RosMessage } from '../../core/ros/commands.ts';
import { LIMITS } from './limits.ts';

export type Signal = readonly [name: string, value: number];

/** A message with more numbers than this is a picture or a map, and none of them is a signal. */
const MAX_NUMBERS = 32;
const MAX_DEPTH = 4;
/** These say when, how sure and in what shape, and not what. */
const BOOKKEEPING = /^(header|stamp|layout)$|covariance$/;

export class OtherTopics {
  /** The type that each was last given, or an empty text. */
  readonly types = new Map<string, string>();
  readonly #names = new Set<string>();

  /** Throws BadMessage if there is no room for another. */
  open(topic: string, type: unknown): void {
    if (topic.length > LIMITS.topicCharacters)
      throw new BadMessage(`A topic has at most ${LIMITS.topicCharacters} characters.`);
    if (!this.types.has(topic) && this.types.size >= LIMITS.otherTopics) {
      throw new BadMessage(`There are ${LIMITS.otherTopics} topics of your own already. Use the same names again.`);
    }
    this.types.set(topic, typeof type === 'string' ? type.slice(0, 200) : (this.types.get(topic) ?? ''));
  }

  /** A new run has room for signals of its own. */
  restart(): void {
    this.#names.clear();
  }

  /** `data` on /debug/cte is `debug.cte`, and `linear.x` on /cmd_vel is `cmd_vel.linear.x`. */
  signalsOf(topic: string, message: RosMessage): { signals: Signal[]; leftOut: boolean } {
    const found: Signal[] = [];
    collect(message, topic.split('/').filter(Boolean).join('.'), 0, found);
    if (found.length > MAX_NUMBERS) return { signals: [], leftOut: false };
    const signals = found.filter(([name]) => this.#admit(name));
    return { signals, leftOut: signals.length < found.length };
  }

  #admit(name: string): boolean {
    if (this.#names.size < MAX_SIGNALS && isSignalName(name)) this.#names.add(name);
    return this.#names.has(name);
  }
}

function collect(value: unknown, name: string, depth: number, found: Signal[]): void {
  if (typeof value === 'number' || typeof value === 'boolean') return void found.push([name, Number(value)]);
  // JavaScript writes NaN as null.
  if (value === null) return void found.push([name, NaN]);
  if (depth === MAX_DEPTH || !(isObject(value) || Array.isArray(value))) return;
  for (const key in value) {
    if (found.length > MAX_NUMBERS) return;
    if (BOOKKEEPING.test(key)) continue;
    collect((value as RosMessage)[key], depth === 0 && key === 'data' ? name : `${name}.${key}`, depth + 1, found);
  }
}
