/** Text in a figure, and the keys that say which line is which. */
import type { ReactElement } from 'react';
import type { LineStyle } from '../model/line-style.ts';

/** 8 pt, which journals take. */
export const FONT_PX = 10.67;
export const LINE_PX = 13;
const SAMPLE_PX = 24;
const APART_PX = 14;

const ruler = new OffscreenCanvas(1, 1).getContext('2d')!;
ruler.font = `${FONT_PX}px Helvetica, Arial, sans-serif`;

export function textWidth(text: string): number {
  return ruler.measureText(text).width;
}

/** Breaks at spaces and after dots in a key. What does not fit in the lines is cut short. */
export function wrap(text: string, widthPx: number, maxLines = 3): string[] {
  const lines = [''];
  for (const word of text.split(/(?<=\s|[a-z]\.)/i)) {
    const last = lines.length - 1;
    if (lines[last] && lines.length < maxLines && textWidth((lines[last] + word).trim()) > widthPx) lines.push(word);
    else lines[last] += word;
  }
  return lines.map((line) => shortened(line.trim(), widthPx)).filter(Boolean);
}

function shortened(text: string, widthPx: number): string {
  if (textWidth(text) <= widthPx) return text;
  let kept = text.slice(0, 300);
  while (kept && textWidth(`${kept}…`) > widthPx) kept = kept.slice(0, -1);
  return kept && `${kept}…`;
}

export interface KeyEntry extends LineStyle {
  readonly label: string;
}

type KeyRow = (KeyEntry & { readonly x: number })[];

export function keyRows(entries: readonly KeyEntry[], widthPx: number): KeyRow[] {
  const rows: KeyRow[] = [];
  let x = Infinity;
  for (const entry of entries) {
    const label = shortened(entry.label, widthPx - SAMPLE_PX);
    if (x + SAMPLE_PX + textWidth(label) > widthPx) {
      rows.push([]);
      x = 0;
    }
    rows[rows.length - 1].push({ ...entry, label, x });
    x += SAMPLE_PX + textWidth(label) + APART_PX;
  }
  return rows;
}

export function Key({ rows, x, y }: { rows: readonly KeyRow[]; x: number; y: number }): ReactElement[] {
  return rows.flatMap((row, line) =>
    row.map(({ label, color, dash, x: offset }) => (
      <g key={`${line} ${offset}`} transform={`translate(${x + offset} ${y + (line + 0.5) * LINE_PX})`}>
        <path
          d={`M0 0h${SAMPLE_PX - 4}`}
          stroke={color}
          strokeWidth={1.5}
          strokeDasharray={dash.join(' ') || undefined}
        />
        <text x={SAMPLE_PX} y={0.35 * FONT_PX}>
          {label}
        </text>
      </g>
    )),
  );
}
