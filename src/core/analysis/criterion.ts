/** What a search holds each of its runs to. */
import { InputError } from '../errors.ts';
import { describeBounds, describeKey, type Expect } from '../measure/verdict.ts';
import type { Scenario } from '../scenario/schema.ts';

export interface Criterion {
  readonly expect: Expect;
  /** In a sentence. */
  readonly text: string;
  /** Why it is not the scenario's `expect`, where that would be assumed. */
  readonly note?: string;
}

const NO_TIMEOUT: Expect = { 'timing.timeoutCount': { max: 0 } };

/** Figures of which any at all is a fault. */
const FAULTS = /^(ending\.|timing\.(timeout|hiddenSilences|repeatedTicks|skipped|discarded|fates\.(?!applied)))/;

const BOUND = /^\s*([^\s<>=]+)\s*([<>]=)\s*(\S+)\s*$/;

/**
 * `choice` is `expect`, `timeouts`, or bounds such as `stop.distanceM<=9, vehicle.xM>=50`. Without one, it is the
 * scenario's `margin`, or else its `expect` less the bounds that demand a fault, or else no timeouts.
 */
export function criterionOf({ expect, margin }: Scenario, choice = ''): Criterion {
  const chosen = choice.trim();
  if (chosen === 'timeouts') return worded(NO_TIMEOUT);
  if (chosen === 'expect' && isEmpty(expect))
    throw new InputError('The scenario has no "expect". Choose another criterion.');
  if (chosen) return worded(chosen === 'expect' ? expect : parseBounds(chosen));
  if (!isEmpty(margin)) return worded(margin);

  const demanded = Object.keys(expect).filter((key) => FAULTS.test(key) && (expect[key].min ?? 0) > 0);
  if (demanded.length === 0) return worded(isEmpty(expect) ? NO_TIMEOUT : expect);
  const rest = Object.entries(expect).map(([key, bounds]) => [key, demanded.includes(key) ? { max: 0 } : bounds]);
  const note = `The scenario expects a fault, so here ${demanded.join(' and ')} must be 0 instead.`;
  return { ...worded(Object.fromEntries(rest)), note };
}

function parseBounds(text: string): Expect {
  const bounds = new Map<string, Expect[string]>();
  for (const part of text.split(',')) {
    const [, key, side, limit] = BOUND.exec(part) ?? [];
    if (!Number.isFinite(Number(limit))) {
      const remedy = 'Write expect, timeouts, or bounds such as stop.distanceM<=9, vehicle.xM>=50.';
      throw new InputError(`"${part.trim()}" is not a criterion. ${remedy}`);
    }
    bounds.set(key, { ...bounds.get(key), [side === '<=' ? 'max' : 'min']: Number(limit) });
  }
  return Object.fromEntries(bounds);
}

function worded(expect: Expect): Criterion {
  const clauses = Object.entries(expect).map(([key, bounds]) => `${describeKey(key)} is ${describeBounds(bounds)}`);
  return { expect, text: `A run passes if ${clauses.join(', ')}, and it is driven to its end.` };
}

function isEmpty(bounds: Expect): boolean {
  return Object.keys(bounds).length === 0;
}
