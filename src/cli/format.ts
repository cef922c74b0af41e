/** Numbers and tables in reports. They read the same in every locale. */

/** 12345 as "12,345". */
export function whole(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** "1 timeout", "2 timeouts". */
export function plural(count: number, noun: string): string {
  return `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** With that many decimals, and never "-0.0". */
export function fixed(value: number, decimals: number): string {
  return value.toFixed(decimals).replace(/^-(?=[0.]+$)/, '');
}

/** With the SI prefix that suits it, as in "3.2 MB". */
export function scaled(value: number, unit: string): string {
  const prefixes = ['', 'k', 'M', 'G'];
  const power = prefixes.findLastIndex((_, index) => index === 0 || Math.abs(value) >= 1000 ** index);
  return `${fixed(value / 1000 ** power, power === 0 ? 0 : 1)} ${prefixes[power]}${unit}`;
}

/** Lines up the cells of each column. The columns whose indices are in `right` are set to the right. */
export function table(rows: readonly (readonly string[])[], right: readonly number[] = []): string {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  const pad = (cell: string, column: number): string =>
    right.includes(column) ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

/** Breaks a paragraph into indented lines. */
export function wrap(text: string, indent: string, width = 100): string {
  const lines = [''];
  for (const word of text.split(' ')) {
    const line = lines[lines.length - 1];
    if (line && indent.length + line.length + word.length >= width) lines.push(word);
    else lines[lines.length - 1] = line ? `${line} ${word}` : word;
  }
  return lines.map((line) => indent + line).join('\n');
}
