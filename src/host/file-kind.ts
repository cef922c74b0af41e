/** What a file is, when nothing but the file itself says. */
import { statSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { FILE_KINDS, OPENABLE_KINDS, type OpenableKind } from '../protocol/desktop.ts';
import { decodeText, readStart } from './text.ts';

/** How the formats begin, in Latin-1. */
const SIGNATURES: readonly (readonly [OpenableKind, readonly string[]])[] = [
  ['bundle', ['\x1f\x8b']],
  ['log', ['\x89MCAP', 'SQLite format 3']],
  ['terrain', ['II*\0', 'MM\0*', 'ncols', 'NCOLS']],
];

/** By its name, or else by its first bytes. Whatever is left is taken for a scenario. */
export function kindOfFile(path: string): OpenableKind {
  // The only folder that Furrow reads is a ROS 2 bag.
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return 'log';
  const told = kindOfText(path);
  if (told) return told;
  if (/^(polaris|tractor).*\.jsonc?$/i.test(basename(path))) return 'vehicle';
  const extension = extname(path).slice(1).toLowerCase();
  const named = OPENABLE_KINDS.find((kind) => FILE_KINDS[kind].extensions.some((known) => known === extension));
  return named ?? kindOfContents(path) ?? 'scenario';
}

/** The kinds that share their extensions with others. A table of positions that has times too is a log. */
function kindOfText(path: string): OpenableKind | undefined {
  let start: string;
  try {
    start = decodeText(readStart(path, 4096)).trimStart();
  } catch {
    return undefined;
  }
  if (/^[{/]/.test(start)) {
    if (/"type"\s*:\s*"(Feature(Collection)?|(Multi)?(Polygon|LineString))"/.test(start)) return 'field';
    return /"(soils"\s*:\s*\[|(templates|cone_index)"\s*:\s*\{)/.test(start) ? 'soils' : undefined;
  }
  if (start.startsWith('<')) return /<(kml|gpx)\b/.test(start) ? 'field' : undefined;
  const words = /\.(csv|tsv|txt)$/i.test(path) ? start.toLowerCase().split(/[^a-z]+/) : [];
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  const placed = (has(/^lat(itude)?(deg)?$/) && has(/^(lon|lng|long|longitude)(deg)?$/)) || has(/^(easting|xm)$/);
  return placed && !has(/^(t|ts|utc|[mun]?s(ecs?)?|elapsed|epoch|zeit|temps|tiempo)$|time|stamp|date/)
    ? 'field'
    : undefined;
}

export function kindOfContents(path: string): OpenableKind | undefined {
  try {
    const start = readStart(path, 16).toString('latin1');
    return SIGNATURES.find(([, marks]) => marks.some((mark) => start.startsWith(mark)))?.[0];
  } catch {
    // Whoever opens it will say what is wrong.
    return undefined;
  }
}
