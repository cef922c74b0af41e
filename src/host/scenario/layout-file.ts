import { parseLayout, type ChartLayout } from '../../core/analysis/chart-layout.ts';
import { readTextFile } from '../text.ts';

const MAX_BYTES = 1_000_000;

export function readLayoutFile(path: string): ChartLayout {
  return parseLayout(readTextFile(path, { maxBytes: MAX_BYTES }), path);
}
