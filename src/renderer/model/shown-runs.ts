/** The runs that the charts and the map draw, and how each is drawn. */
import type { Delivery } from '../../core/scenario/schema.ts';
import { runLabel } from './library.ts';
import { stylesTogether, type LineStyle } from './line-style.ts';
import type { ViewSlice } from './view.ts';

export interface ShownRun extends LineStyle {
  readonly id: string;
  readonly name: string;
  readonly number: number;
  /** Its name and number. */
  readonly label: string;
  readonly stepHz: number;
  readonly delivery: Delivery;
  /** The ghost is drawn at GHOST_OPACITY. */
  readonly role: 'active' | 'overlay' | 'ghost';
}

export const GHOST_OPACITY = 0.7;

/** The active run, then the others by age. */
export function shownRuns(view: ViewSlice): ShownRun[] {
  const { runId, overlayIds } = view.state;
  const roleOf = (id: string): ShownRun['role'] =>
    id === runId ? 'active' : overlayIds.includes(id) ? 'overlay' : 'ghost';
  const runs = view.shown.sort((a, b) => Number(b.id === runId) - Number(a.id === runId) || a.number - b.number);
  const styles = stylesTogether(runs);
  return runs.map((run, index) => ({
    id: run.id,
    name: run.name,
    number: run.number,
    label: runLabel(run),
    stepHz: run.summary.stepHz,
    delivery: run.summary.delivery,
    role: roleOf(run.id),
    ...styles[index],
  }));
}

/** The step of another run that lies at the same time as a step of the active one. */
export function stepIn(run: ShownRun, step: number, activeStepHz: number): number {
  return Math.round((step * run.stepHz) / activeStepHz);
}

/** Longer names than this are cut short when several runs are listed side by side. */
const SHORT_NAME = 14;

/** Among three or more long names, the words that all begin with are left out, since the rest is what tells them apart. */
export function shortNames(names: readonly string[]): readonly string[] {
  const words = names.map((name) => name.split(' '));
  const shared = words[0]?.findIndex((word, place) => words.some((other) => other[place] !== word)) ?? -1;
  if (names.length < 3 || shared < 1 || names.every((name) => name.length <= SHORT_NAME)) return names;
  return words.map((own, index) => (own.length > shared ? `…${own.slice(shared).join(' ')}` : names[index]));
}
