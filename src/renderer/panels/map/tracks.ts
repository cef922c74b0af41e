/** Where each shown run went, and where it is at the cursor. */
import { useState } from 'react';
import { useCursor, useRunVersion, useStepHz } from '../../hooks/runs.ts';
import { useLoad, type Query } from '../../hooks/use-query.ts';
import { call, workbench } from '../../hooks/workbench.ts';
import { stepIn, type ShownRun } from '../../model/shown-runs.ts';
import type { Point } from './viewport.ts';

export interface Track {
  /** Point `i` is at step `i * stride`. */
  readonly stride: number;
  readonly points: readonly Point[];
}

export interface Pose extends Point {
  readonly step: number;
  readonly yawRad: number;
  /** Of the front wheels. */
  readonly steerRad: readonly number[];
}

export type ByRun<Value> = ReadonlyMap<string, Value>;

const MIN_STRIDE = 4;
const MAX_POINTS = 16_000;
const POSITION_KEYS = ['vehicle.xM', 'vehicle.yM'];
const POSE_KEYS = [...POSITION_KEYS, 'vehicle.yawRad', 'wheel.fl.steerRad', 'wheel.fr.steerRad'];

/** Moves the cursor to one of a track's points. An index of -1 is none. */
export function seekAlong({ stride }: Track, index: number): void {
  if (index >= 0) workbench.view.jumpTo(index * stride);
}

/** Reads only what a growing run has added. The stride doubles when the run has. */
async function extend(runId: string, known: Track | undefined): Promise<Track> {
  const to = workbench.session.headOf(runId);
  const stride = Math.max(MIN_STRIDE, 2 ** Math.ceil(Math.log2(to / MAX_POINTS)));
  const kept = known?.stride === stride ? known.points : [];
  const from = kept.length * stride;
  if (from > to) return { stride, points: kept };
  const [xs, ys] = await call('data.samples', { runId, keys: POSITION_KEYS, from, to, stride });
  return { stride, points: kept.concat(xs && ys ? Array.from(xs, (xM, i) => ({ xM, yM: ys[i] })) : []) };
}

export function useTracks(runs: readonly ShownRun[]): Query<ByRun<Track>> {
  const ids = runs.map(({ id }) => id);
  const [known] = useState(() => new Map<string, Track>());
  const load = async (): Promise<ByRun<Track>> => {
    const tracks = await Promise.all(ids.map((id) => extend(id, known.get(id))));
    known.clear();
    ids.forEach((id, i) => known.set(id, tracks[i]));
    return new Map(known);
  };
  return useLoad(ids, load, { version: useRunVersion(ids), intervalMs: 80 });
}

/** A run that ended before the cursor stays where it ended. */
export function usePoses(runs: readonly ShownRun[]): Query<ByRun<Pose>> {
  const [cursor, stepHz] = [useCursor(), useStepHz()];
  const wanted = runs.map((run) => ({
    runId: run.id,
    step: Math.min(stepIn(run, cursor, stepHz), workbench.session.headOf(run.id)),
  }));
  const read = async ({ runId, step }: (typeof wanted)[number]): Promise<[string, Pose]> => {
    const values = await call('data.values', { runId, step, keys: POSE_KEYS });
    const [xM, yM, yawRad, ...steerRad] = POSE_KEYS.map((key) => values[key]);
    return [runId, { step, xM, yM, yawRad: yawRad || 0, steerRad: steerRad.map((rad) => rad || 0) }];
  };
  const load = async (): Promise<ByRun<Pose>> =>
    new Map((await Promise.all(wanted.map(read))).filter(([, { xM, yM }]) => Number.isFinite(xM + yM)));
  return useLoad(wanted, load);
}
