import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import { readTextFile } from '../text.ts';
import { FOOT_M, type Units } from './raster.ts';

/** The units in the `.prj` file that GIS tools save beside a grid, if there is one. */
export function readSidecarUnits(gridFile: string): Units | undefined {
  const stem = gridFile.slice(0, gridFile.length - extname(gridFile).length);
  const file = [`${stem}.prj`, `${stem}.PRJ`].find(existsSync);
  return file === undefined ? undefined : parseUnits(readTextFile(file));
}

/** Reads well-known text, or Arc/Info's older lines. Heights that have no unit of their own share that of the cells. */
function parseUnits(text: string): Units | undefined {
  const [horizontal, vertical = ''] = text.split(/VERT_?C(?:R)?S/i);
  const heightsInFeet = /^\s*zunits\s+f/im.test(text);
  const up = lastUnitM(vertical) ?? (heightsInFeet ? FOOT_M : /^\s*zunits\s+m/im.test(text) ? 1 : undefined);

  if (/Pseudo.Mercator|Web.Mercator|Mercator.Auxiliary/i.test(horizontal))
    return { across: 'web-mercator', up: up ?? 1 };
  const across = /PROJC(?:R)?S/i.test(horizontal) ? lastUnitM(horizontal) : arcInfoUnitM(text);
  if (across !== undefined) return { across, up: up ?? across };
  return /GEOGC(?:R)?S|^\s*projection\s+geographic/im.test(horizontal) ? { across: 'degrees', up: up ?? 1 } : undefined;
}

/** A projected system names the angle unit of its datum first, and its own length unit last. */
function lastUnitM(text: string): number | undefined {
  const last = [...text.matchAll(/UNIT\s*\[\s*"[^"]*"\s*,\s*([\d.eE+-]+)/gi)].at(-1);
  return last && Number(last[1]);
}

function arcInfoUnitM(text: string): number | undefined {
  if (/^\s*units\s+f/im.test(text)) return FOOT_M;
  return /^\s*units\s+m/im.test(text) ? 1 : undefined;
}
