import { useMemo } from 'react';
import type { Scenario } from '../../core/scenario/schema.ts';
import { createWorld, type ElevationGrid, type World, type WorldOptions } from '../../core/world/world.ts';
import type { Setting } from '../../protocol/world.ts';
import { useLoad, type Query } from '../hooks/use-query.ts';
import { call } from '../hooks/workbench.ts';

export interface Ground extends Setting {
  readonly world: World;
}

/** Enough for a run's ground and the draft's. One elevation file may take 100 MB. */
const MAX_KEPT = 2;
const kept = new Map<string, World>();

/** The same object for the same ground, so that whatever was drawn from it is kept from one run to the next. */
function keep(key: string, make: () => World): World {
  const world = kept.get(key) ?? make();
  kept.delete(key);
  kept.set(key, world);
  if (kept.size > MAX_KEPT) kept.delete(kept.keys().next().value!);
  return world;
}

function keyOf({ world: { terrain, surface, crop }, seed }: Scenario, digest: string | null): string {
  return JSON.stringify(terrain === 'farm' ? [terrain, seed] : [digest ?? terrain, surface, crop]);
}

function worldOf(scenario: Scenario, digest: string | null, grid: ElevationGrid | null): World {
  const terrain = grid ?? (scenario.world.terrain as WorldOptions['terrain']);
  return keep(keyOf(scenario, digest), () => createWorld({ ...scenario.world, terrain, seed: scenario.seed }));
}

/** The ground that a scenario describes, or null if that takes a file. */
export function builtInWorld(scenario: Scenario): World | null {
  const { terrain } = scenario.world;
  return typeof terrain === 'string' && terrain !== 'flat' && terrain !== 'farm' ? null : worldOf(scenario, null, null);
}

async function loadGrounds(runId: string): Promise<Ground[]> {
  const { settings, terrainDigest } = await call('world.ground', { runId });
  const [{ scenario }] = settings;
  const needsGrid = terrainDigest !== null && !kept.has(keyOf(scenario, terrainDigest));
  const world = worldOf(scenario, terrainDigest, needsGrid ? await call('world.terrain', { runId }) : null);
  return settings.map((setting) => ({ ...setting, world }));
}

/** A run's ground at a step. The last run's stays until the next has loaded, so that a re-run does not blink. */
export function useGround(runId: string | null, step: number): Query<Ground> {
  const query = useLoad(runId, () => loadGrounds(runId!));
  const data = useMemo(() => query.data?.findLast(({ fromStep }) => fromStep <= step), [query.data, step]);
  return { ...query, data };
}
