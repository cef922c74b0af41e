/** The ground of a run, and the marks that its vehicle left there. Poses are channels, read through `data.` calls. */
import { z } from 'zod';
import type { Scenario } from '../core/scenario/schema.ts';
import type { Survey } from '../core/scenario/survey.ts';
import type { Page } from '../core/kernel/page.ts';
import type { PolarisParameters } from '../core/vehicle/parameters.ts';
import type { ElevationGrid } from '../core/world/terrain.ts';
import { fileToken, runId, step, takes } from './rpc.ts';

/** What stays the same from one step of a run until its next amendment. */
export interface Setting {
  readonly fromStep: number;
  readonly scenario: Scenario;
  readonly vehicle: Pick<PolarisParameters, 'chassis' | 'wheels' | 'tyres'>;
}

export interface RunGround {
  /** The run's own, then one for each branch that led to it. */
  readonly settings: readonly Setting[];
  /** Equal for runs on the same elevation file, so that the window need fetch it only once. Null without one. */
  readonly terrainDigest: string | null;
  readonly survey: Survey | undefined;
}

/** What a file of boundaries and routes could be used for. */
export interface ShapesHeld {
  readonly hasArea: boolean;
  /** The first. It has a name only where there are others to tell it from. An AB line has just two points. */
  readonly line: { readonly name: string; readonly isAb: boolean; readonly others: number } | null;
}

/** How the pages of a `FarmState` differ from those that the window holds. */
export interface MarksUpdate {
  /** To be passed back as `since`. */
  readonly revision: string;
  /** The service did not know `since`, so these are all the pages. */
  readonly whole: boolean;
  readonly changed: readonly Page[];
  readonly removed: readonly number[];
}

export const worldCalls = {
  'world.ground': takes({ runId }).gives<RunGround>(),
  'world.terrain': takes({ runId }).gives<ElevationGrid | null>(),
  'world.shapes': takes({ file: fileToken, crs: z.string().max(20).optional() }).gives<ShapesHeld>(),
  /** By replay, so it fails for a run that no longer replays. */
  'world.marks': takes({ runId, step, since: z.string().max(64).nullable() }).gives<MarksUpdate>(),
};
