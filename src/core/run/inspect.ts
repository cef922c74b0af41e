/** The whole state as named readings. Inspecting changes nothing. */
import type { Part } from '../kernel/part.ts';
import type { Signals } from '../kernel/signals.ts';
import { leaves } from '../kernel/tree.ts';
import { unitOfName } from '../kernel/units.ts';

/** One line of the Inspector. */
export interface Reading {
  /** A channel's key, or a path into the state that begins with `state.`. */
  readonly key: string;
  readonly value: number | boolean | string;
  readonly unit: string;
}

export class Inspector {
  private readonly signals: Signals;
  private readonly views: ReadonlyMap<string, () => unknown>;

  constructor(parts: readonly Part[], signals: Signals) {
    this.signals = signals;
    this.views = new Map(parts.flatMap((part) => Object.entries(part.views ?? {})));
  }

  readAll(): Reading[] {
    const row = this.signals.sample();
    const readings = this.signals.list.map(({ key, unit, states }, i): Reading => ({
      key,
      unit,
      value: states?.[row[i]] ?? row[i],
    }));
    for (const [name, view] of this.views) {
      for (const [key, value] of leaves(view(), `state.${name}`)) readings.push({ key, value, unit: unitOfName(key) });
    }
    return readings;
  }

  read(key: string): number {
    const signal = this.signals.indexOf(key);
    if (signal >= 0) return this.signals.sample()[signal];
    const [root, name, ...path] = key.split(/[.[\]]+/).filter(Boolean);
    let node = root === 'state' ? this.views.get(name)?.() : undefined;
    for (const part of path) {
      node = node instanceof Object && Object.hasOwn(node, part) ? (node as Record<string, unknown>)[part] : undefined;
    }
    return typeof node === 'number' || typeof node === 'boolean' ? Number(node) : NaN;
  }
}
