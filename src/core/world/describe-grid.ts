import type { ElevationGrid } from './terrain.ts';

/** What was read from an elevation file, in figures that show a wrong unit or a missed hole at a glance. */
export function describeGrid({ columns, rows, cellXM, cellYM, heightsM }: ElevationGrid): string {
  let [lowestM, highestM, holes] = [Infinity, -Infinity, 0];
  for (let i = 0; i < heightsM.length; i++) {
    if (Number.isNaN(heightsM[i])) holes++;
    if (heightsM[i] < lowestM) lowestM = heightsM[i];
    if (heightsM[i] > highestM) highestM = heightsM[i];
  }
  const cell = [...new Set([cellXM, cellYM].map((sizeM) => Number(sizeM.toPrecision(4))))].join(' by ');
  const percent = (100 * holes) / heightsM.length;
  const share = holes === 0 ? 'no' : percent < 0.1 ? 'under 0.1%' : `${Math.min(percent, 99.9).toFixed(1)}%`;
  const heights = `heights ${lowestM.toFixed(2)} to ${highestM.toFixed(2)} m`;
  return `Terrain: ${columns} x ${rows} cells of ${cell} m, ${heights}, ${share} holes.`;
}
