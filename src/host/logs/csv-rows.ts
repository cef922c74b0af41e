/** A CSV file's rows, one at a time. */
import { pipeline } from 'node:stream/promises';
import { Parser, type CsvError } from 'csv-parse';
import { InputError } from '../../core/errors.ts';
import { plural } from '../../core/wording.ts';
import { BadMessage } from '../../core/ros/commands.ts';
import { streamTextFile } from '../text.ts';
import { isComment, OPEN_QUOTE, parserOptions, swallowsRows, tidy } from './csv-layout.ts';
import type { Table } from './csv-table.ts';
import { inMegabytes, LIMITS, pastLimit } from './limits.ts';

const HEAD_CHARACTERS = 2 ** 16;
const HEAD_LINES = 40;

/** Whole lines from the start of the file: enough to judge it by, however wide it is. */
export async function readHead(path: string, file: string): Promise<string> {
  let [head, lines, end] = ['', 0, 0];
  for await (const piece of streamTextFile(path)) {
    const lastBreak = Math.max(piece.lastIndexOf('\n'), piece.lastIndexOf('\r'));
    if (lastBreak >= 0) end = head.length + lastBreak;
    head += piece;
    lines += piece.match(/[^\r\n][\r\n]/g)?.length ?? 0;
    if (head.length - end > LIMITS.rowBytes) throw tooLong(file);
    const isEnough =
      lines >= HEAD_LINES
        ? end > HEAD_CHARACTERS
        : end > LIMITS.rowBytes / 4 && (lines > 2 || end > 2 * LIMITS.rowBytes);
    if (isEnough) return head.slice(0, end);
  }
  return head;
}

/** Visits the rows of data. A BadMessage from `visit` becomes an InputError that names the line. */
export async function eachRow(
  path: string,
  table: Table,
  visit: (cells: string[], line: number) => void,
  { onRead, onComment }: { onRead?: ((share: number) => void) | undefined; onComment?: typeof visit } = {},
): Promise<void> {
  const { file, delimiter, firstLine } = table;
  let lastLine = firstLine - 1;
  const parser = new Parser({ ...parserOptions(delimiter), skip_records_with_error: false, from_line: firstLine });
  // The option on_record would describe the parser's whole state for each row, which takes longer than parsing it.
  parser.push = (record: string[] | null): boolean => {
    if (record === null) return Parser.prototype.push.call(parser, null);
    const line = parser.info.lines;
    checkColumns(file, record.length, line);
    if (line > lastLine + 1 && swallowsRows(record, delimiter))
      throw new InputError([{ file, line: lastLine + 1, message: OPEN_QUOTE }]);
    const cells = tidy(record, delimiter);
    lastLine = line;
    try {
      if (cells) (isComment(cells) ? onComment : visit)?.(cells, line);
    } catch (error) {
      throw error instanceof BadMessage ? new InputError([{ file, line, message: error.message }]) : error;
    }
    return true;
  };
  await pipeline(streamTextFile(path, onRead), parser.resume()).catch((error: unknown) => {
    const [{ code }, line] = [error as Partial<CsvError>, lastLine + 1];
    if (code === 'CSV_MAX_RECORD_SIZE') throw tooLong(file, line);
    if (!code?.includes('QUOTE')) throw error;
    throw new InputError([{ file, line, message: OPEN_QUOTE }]);
  });
}

export function checkColumns(file: string, count: number, line?: number): void {
  if (count <= LIMITS.columns) return;
  throw pastLimit(
    file,
    `A row has more than ${plural(LIMITS.columns, 'column')}`,
    'Export only those that you need.',
    line,
  );
}

function tooLong(file: string, line?: number): InputError {
  const remedy = 'Check that it is the right file, and that every quotation mark is closed.';
  return pastLimit(file, `A row takes more than ${inMegabytes(LIMITS.rowBytes)}`, remedy, line);
}
