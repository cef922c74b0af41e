/** Values as the command line, the window and the report all write them. */

export { figure, signedFigure } from '../numbers.ts';

/** A setting as it would be typed after `KEY=`. */
export function settingText(value: unknown): string {
  return value === undefined ? '–' : typeof value === 'string' ? value : JSON.stringify(value);
}

/** A header and rows of text. */
export type TextTable = readonly (readonly string[])[];

/** One line in which markup stays text. */
export function escapeMarkdown(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\|<`*]|\](?=\()/g, '\\$&');
}

/** Pads the columns, so the table reads as well in a terminal as in a review. Markup in a cell stays text. */
export function toMarkdown(table: TextTable): string {
  const escaped = table.map((row) => row.map(escapeMarkdown));
  const widths = escaped[0].map((_, column) => escaped.reduce((width, row) => Math.max(width, row[column].length), 3));
  const [header, ...body] = escaped;
  return [header, widths.map((width) => '-'.repeat(width)), ...body]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}
