/** A run's commands and events as CSV, a row each. */
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify/sync';
import { FATES } from '../../core/kernel/fates.ts';
import { Message } from '../../core/link/message.ts';
import { Command, COMMAND_WIDTH, journeyAt, latencyOf } from '../../core/link/record.ts';
import { STREAMED_SUBSYSTEMS } from '../../core/vehicle/command.ts';
import type { Progress } from '../run/progress.ts';
import type { SavedRun } from '../store/saved-run.ts';

type Row = readonly (string | number | undefined)[];

const ROWS_AT_ONCE = 2000;

const TIMES = ['madeS', 'sentS', 'arrivedS', 'readS'] as const;

/** A command lies in the range if it was made there, and an event if it touches it. */
export async function exportRecords(
  run: SavedRun,
  file: string,
  { table, from, to }: { table: 'commands' | 'events'; from: number; to: number },
  { signal }: Progress,
): Promise<void> {
  function* text(): Generator<string> {
    for (const rows of (table === 'commands' ? commandRows : eventRows)(run, from, to)) yield csvText(rows);
  }
  await pipeline(text, createWriteStream(file), { signal });
}

/** What has no value is an empty cell, and text that a spreadsheet would take for a formula stays text. */
export function csvText(rows: readonly Row[]): string {
  const cell = (value: Row[number]): Row[number] =>
    typeof value === 'string' ? value.replace(/^[=+\-@\t\r]/, "'$&") : Number.isNaN(value) ? '' : value;
  return stringify(rows.map((row) => row.map(cell)));
}

function* commandRows(run: SavedRun, from: number, to: number): Generator<Row[]> {
  const { stepHz } = run.outline().summary;
  const values = STREAMED_SUBSYSTEMS.flatMap((name) => ['cmd', 'cmdType', 'enable'].map((part) => `${name}.${part}`));
  const times = [...TIMES, 'latencyS'].map((name) => `${name} [s]`);
  yield [['id', 'sequence', 'fate', 'step', ...times, ...values, 'gear', 'driveMode']];
  const latency = { linkS: 0, frameS: 0, queueS: 0 };
  for (let first = 0; first < run.tables.commands.length(); first += ROWS_AT_ONCE) {
    const cells = run.commands(first, ROWS_AT_ONCE);
    const rows: Row[] = [];
    for (let at = 0; at < cells.length; at += COMMAND_WIDTH) {
      const row = cells.subarray(at, at + COMMAND_WIDTH);
      if (row[Command.madeStep] < from || row[Command.madeStep] > to) continue;
      const fate = FATES[row[Command.fate]];
      latencyOf(journeyAt(row, 0), stepHz, latency);
      const latencyS = fate === 'applied' ? latency.linkS + latency.frameS + latency.queueS : NaN;
      const said = STREAMED_SUBSYSTEMS.flatMap((name, i) =>
        row[Message.streams] & (1 << i)
          ? [row[Message[`${name}Cmd`]], row[Message[`${name}Type`]], row[Message[`${name}Flags`]] & 1]
          : [NaN, NaN, NaN],
      );
      const seconds = [...TIMES.map((name) => row[Command[name]]), latencyS].map(toNanosecond);
      const requests = [row[Message.gear] || NaN, row[Message.driveMode] || NaN];
      rows.push([row[Command.id], row[Command.sequence], fate, row[Command.step], ...seconds, ...said, ...requests]);
    }
    yield rows;
  }
}

function* eventRows(run: SavedRun, from: number, to: number): Generator<Row[]> {
  const { stepHz } = run.outline().summary;
  yield [['step', 'endStep', 'timeS [s]', 'kind', 'title', 'subsystems', 'cause', 'explanation', 'cure']];
  yield run
    .events()
    .filter(({ step, endStep }) => endStep >= from && step <= to)
    .map(({ step, endStep, kind, title, subsystems, why }) => [
      ...[step, endStep, toNanosecond(step / stepHz), kind, title],
      ...[subsystems?.join(' '), why?.cause, why?.text, why?.cure.text],
    ]);
}

export function toNanosecond(seconds: number): number {
  return Math.round(seconds * 1e9) / 1e9;
}
