/** How each shown run's vehicle stands, from its saved channels. */
import { useEffect, useMemo, useState } from 'react';
import { WHEEL_NAMES } from '../../../core/vehicle/state.ts';
import { useCursor, useStepHz } from '../../hooks/runs.ts';
import { useLoad, type Query } from '../../hooks/use-query.ts';
import { call, useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { stepIn, type ShownRun } from '../../model/shown-runs.ts';

const BODY = ['xM', 'yM', 'zM', 'yawRad', 'pitchRad', 'rollRad'] as const;
/** `spinRad` is not saved, and the rear wheels have no `steerRad`. A missing channel reads as zero. */
const WHEEL = ['spinRad', 'spinRadPerS', 'steerRad', 'extensionM', 'loadN', 'forceN', 'lateralN'] as const;
const KEYS = [
  ...BODY.map((name) => `vehicle.${name}`),
  ...WHEEL_NAMES.flatMap((wheel) => WHEEL.map((name) => `wheel.${wheel}.${name}`)),
];
const WHEELS_AT = WHEEL_NAMES.map((_, i) => BODY.length + i * WHEEL.length);

type Values<Names extends readonly string[]> = Readonly<Record<Names[number], number>>;
export type Pose = Values<typeof BODY> & {
  readonly wheels: readonly Values<typeof WHEEL>[];
  /** A log may have no position, or none just then. */
  readonly isKnown: boolean;
};

export interface Placed {
  readonly run: ShownRun;
  readonly pose: Pose;
}

interface Clip {
  readonly run: ShownRun;
  readonly from: number;
  /** In the order of `KEYS`. */
  readonly columns: (Float32Array | null)[];
}

/** The last few steps of each run, up to step `to` of the active one. */
interface Reel {
  readonly to: number;
  readonly clips: readonly Clip[];
}

/** A running simulation reports about this often. The steps between two reports are played over that time. */
const REPORT_MS = 100;
const REEL_S = 0.5;

/** The wheels' angles carry on from these. */
let lastClips: readonly Clip[] = [];

/** A run that ended before step `to` of the active one stays where it ended. */
function lastStepOf(run: ShownRun, to: number, stepHz: number): number {
  return Math.min(stepIn(run, to, stepHz), workbench.session.headOf(run.id));
}

async function loadReel(runs: readonly ShownRun[], to: number, stepHz: number): Promise<Reel> {
  const clips = runs.map(async (run) => {
    const last = lastStepOf(run, to, stepHz);
    const from = Math.max(0, last - Math.round(REEL_S * run.stepHz));
    const clip = { run, from, columns: await call('data.samples', { runId: run.id, keys: KEYS, from, to: last }) };
    // A log's ground is drawn level, whatever its height.
    if (workbench.library.run(run.id)?.summary.source) clip.columns[BODY.indexOf('zM')] = null;
    turnWheels(
      clip,
      lastClips.find((other) => other.run.id === run.id),
    );
    return clip;
  });
  return { to, clips: (lastClips = await Promise.all(clips)) };
}

/** Fills in each wheel's angle from its spin, so that it agrees with the last clip where the two overlap. */
function turnWheels({ run, from, columns }: Clip, last: Clip | undefined): void {
  const shared = Math.max(from, last?.from ?? from);
  for (const at of WHEELS_AT) {
    let sumRad = 0;
    const angles = columns[at + 1]?.map((radPerS) => (sumRad += radPerS / run.stepHz));
    const offsetRad = (last?.columns[at]?.[shared - last.from] ?? 0) - (angles?.[shared - from] ?? 0);
    columns[at] = angles?.map((rad) => (rad + offsetRad) % (2 * Math.PI)) ?? null;
  }
}

function poseAt(columns: readonly (Float32Array | null)[], index: number): Pose {
  // A run that faulted ends on a pose that is not finite, and is shown just before it.
  const isFinite = (_: number, row: number): boolean =>
    BODY.every((__, i) => Math.abs(columns[i]?.[row] ?? 0) !== Infinity) && !Number.isNaN(columns[0]?.[row]);
  const row = Math.min(Math.max(index, 0), columns[0]?.findLastIndex(isFinite) ?? 0);
  const read = <Names extends readonly string[]>(names: Names, first: number): Values<Names> =>
    Object.fromEntries(names.map((name, i) => [name, columns[first + i]?.[row] || 0])) as Values<Names>;
  return {
    ...read(BODY, 0),
    wheels: WHEELS_AT.map((at) => read(WHEEL, at)),
    isKnown: Number.isFinite(columns[0]?.[row]),
  };
}

/** While the simulation runs, glides up to each new step. Otherwise it is that step at once. */
function useGlide(to: number, maxSteps: number): number {
  const running = useSlice('session', ({ state }) => state === 'running');
  const [glide, setGlide] = useState({ from: to, to, share: 1 });
  const step = Math.round(glide.from + (glide.to - glide.from) * glide.share);
  if (glide.to !== to) {
    const near = running && to > step && to - step <= maxSteps;
    setGlide({ from: step, to, share: near ? 0 : 1 });
  }

  const gliding = glide.share < 1;
  useEffect(() => {
    if (!gliding) return;
    const startMs = performance.now();
    let frame = requestAnimationFrame(function advance() {
      setGlide((last) => ({ ...last, share: Math.min(1, (performance.now() - startMs) / REPORT_MS) }));
      frame = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(frame);
  }, [gliding, glide.to]);
  return step;
}

/** The active run first. */
export function usePlaced(runs: readonly ShownRun[]): Query<readonly Placed[]> {
  const [cursor, stepHz] = [useCursor(), useStepHz()];
  const lastSteps = useWorkbench(() => runs.map((run) => lastStepOf(run, cursor, stepHz)).join());
  const query = useLoad([runs, lastSteps], () => loadReel(runs, cursor, stepHz));
  const reel = query.data;
  const step = useGlide(reel?.to ?? 0, REEL_S * stepHz);
  const data = useMemo(
    () =>
      reel?.clips.map(({ run, from, columns }) => ({ run, pose: poseAt(columns, stepIn(run, step, stepHz) - from) })),
    [reel, step, stepHz],
  );
  return { ...query, data };
}
