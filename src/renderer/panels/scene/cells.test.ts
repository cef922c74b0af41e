import { expect, it } from 'vitest';
import { parseScenario } from '../../../core/scenario/parse.ts';
import { worldOf } from '../../../core/scenario/site.ts';
import { cellsOf } from './cells.ts';

it("gives the shader a field's soil up to its boundary, and its crop within its headland", () => {
  const boundary = [[10, -20], [50, -20], [50, 10], [10, 10]].map(([xM, yM]) => ({ xM, yM })); // prettier-ignore
  const fields = [{ boundary, soil: 'clay', crop: 'maize', headlandM: 5 }];
  const world = worldOf({ scenario: parseScenario(JSON.stringify({ world: { surface: 'grass', fields } })) }, null);
  const { columns, rows, cellM, texels } = cellsOf(world);
  const at = (xM: number, yM: number) => {
    const cell = 2 * (Math.floor(yM / cellM + rows / 2) * columns + Math.floor(xM / cellM + columns / 2));
    return `${world.surfaces[texels[cell]].name} ${texels[cell + 1]}`;
  };
  expect([at(9.8, 0), at(10.2, 0), at(30, 4.8), at(30, 5.2), at(50.2, 0)]).toEqual([
    'grass 0',
    'clay 0',
    'clay 1',
    'clay 0',
    'grass 0',
  ]);
});
