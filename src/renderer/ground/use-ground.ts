import { useMemo } from 'react';
import type { Scenario } from '../../core/scenario/schema.ts';
import { siteOf, worldOf } from '../../core/scenario/site.ts';
import type { Surveyed } from '../../core/scenario/survey.ts';
import type { World } from '../../core/world/world.ts';
import type { RunGround, Setting } from '../../protocol/world.ts';
import { useLoad, type Query } from '../hooks/use-query.ts';
import { call } from '../hooks/workbench.ts';

export interface Ground extends Setting, Omit<RunGround, 'settings'> {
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

function keyOf({ scenario, survey }: Surveyed, digest: string | null): string {
  const { terrain, surface, crop } = scenario.world;
  const plans = siteOf({ scenario, survey }).plots.map(({ plan }) => plan);
  const land = terrain === 'farm' ? [terrain, scenario.seed] : [digest ?? terrain, surface, crop];
  return JSON.stringify([land, plans, survey?.soils]);
}

/** The ground of a draft, as far as a run's files give it. Throws an InputError if it needs others, or has a mistake. */
export function draftGround(scenario: Scenario, run: Ground): Ground {
  const [now, was] = [scenario.world, run.scenario.world];
  const sameTerrain = run.terrainDigest !== null && now.terrain === was.terrain;
  const survey = {
    files: run.survey?.files ?? [],
    terrainOrigin: sameTerrain ? run.survey?.terrainOrigin : undefined,
    soils: now.soils === was.soils ? run.survey?.soils : undefined,
  };
  const [terrainDigest, grid] = sameTerrain ? [run.terrainDigest, run.world.terrain.grid] : [null, null];
  const world = keep(keyOf({ scenario, survey }, terrainDigest), () => worldOf({ scenario, survey }, grid));
  return { ...run, scenario, survey, terrainDigest, world };
}

async function loadGrounds(runId: string): Promise<Ground[]> {
  const { settings, terrainDigest, survey } = await call('world.ground', { runId });
  const surveyed = { scenario: settings[0].scenario, survey };
  const key = keyOf(surveyed, terrainDigest);
  const grid = terrainDigest !== null && !kept.has(key) ? await call('world.terrain', { runId }) : null;
  const world = keep(key, () => worldOf(surveyed, grid));
  return settings.map((setting) => ({ ...setting, terrainDigest, survey, world }));
}

/** A run's ground at a step. The last run's stays until the next has loaded, so that a re-run does not blink. */
export function useGround(runId: string | null, step: number): Query<Ground> {
  const query = useLoad(runId, () => loadGrounds(runId!));
  const data = useMemo(() => query.data?.findLast(({ fromStep }) => fromStep <= step), [query.data, step]);
  return { ...query, data };
}
