import { createHash, randomUUID } from 'node:crypto';
import { numericOverrides } from '../../core/scenario/parse.ts';
import type { Page } from '../../core/kernel/page.ts';
import { resolvePolarisParameters } from '../../core/vehicle/parameters.ts';
import type { ElevationGrid } from '../../core/world/terrain.ts';
import type { MarksUpdate, RunGround, ShapesHeld } from '../../protocol/world.ts';
import { replayOf } from '../run/replay.ts';
import type { SavedRun } from '../store/saved-run.ts';
import type { Feature, ServiceContext } from './feature.ts';

/** Serves the map and the 3D view. */
export function worldFeature({ store, files }: ServiceContext): Feature {
  const sender = new MarksSender();
  return {
    handlers: {
      'world.ground': ({ runId }) => groundOf(store.run(runId)),
      'world.terrain': ({ runId }) => store.run(runId).setup().terrain,
      'world.shapes': ({ file, crs }) => shapesHeld(files.toRead(file).path, crs),
      'world.marks': ({ runId, step, since }) =>
        sender.update(replayOf(store, runId).at(step).farm?.savePages() ?? [], since),
    },
  };
}

function groundOf(run: SavedRun): RunGround {
  const { scenario: first, parameters, terrain, survey } = run.setup();
  const amendments = run.inputs().filter((input) => input.kind === 'amend');
  const settings = [{ step: 0, scenario: first }, ...amendments].map(({ step, scenario }) => {
    const { overrides, occupants } = scenario.vehicle;
    const { chassis, wheels, tyres } = resolvePolarisParameters(
      parameters,
      null,
      numericOverrides(overrides),
      occupants,
    );
    return { fromStep: step, scenario, vehicle: { chassis, wheels, tyres } };
  });
  return { settings, terrainDigest: terrain && digestOf(terrain), survey };
}

async function shapesHeld(path: string, crs: string | undefined): Promise<ShapesHeld> {
  const { readShapeFile } = await import('../shapes/shape-file.ts');
  const { shapes } = await readShapeFile(path, crs);
  const lines = shapes.filter(({ isArea }) => !isArea);
  const first = lines.find(({ name }) => name) ?? lines.at(0);
  const others = lines.filter(({ name }) => name !== first?.name).length;
  const line = first && { name: others > 0 ? first.name : '', isAb: first.parts[0].length === 2, others };
  return { hasArea: lines.length < shapes.length, line: line ?? null };
}

function digestOf({ heightsM, ...layout }: ElevationGrid): string {
  return createHash('sha256').update(JSON.stringify(layout)).update(heightsM).digest('hex');
}

/** Remembers the pages that the window holds, so that a step sends the one or two that it changed. */
export class MarksSender {
  #revision = '';
  #held = new Map<number, Page>();

  update(pages: readonly Page[], since: string | null): MarksUpdate {
    const whole = since !== this.#revision;
    const held = whole ? new Map<number, Page>() : this.#held;
    const changed = pages.filter((page) => !isSame(page, held.get(page.key)));
    this.#held = new Map(pages.map((page) => [page.key, page]));
    this.#revision = randomUUID();
    const removed = [...held.keys()].filter((key) => !this.#held.has(key));
    return { revision: this.#revision, whole, changed, removed };
  }
}

/** A keyframe that is read again brings new objects for old pages. */
function isSame(page: Page, other: Page | undefined): boolean {
  return page === other || (other !== undefined && Buffer.compare(page.bytes, other.bytes) === 0);
}
