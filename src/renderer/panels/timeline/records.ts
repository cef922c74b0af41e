/** The rows of the stored tables of frames and commands, as objects. */
import { FATES, type FateName } from '../../../core/kernel/fates.ts';
import { Command, COMMAND_WIDTH } from '../../../core/link/record.ts';
import { Frame, FRAME_WIDTH } from '../../../core/run/batch.ts';

export type FrameRecord = Readonly<Record<keyof typeof Frame, number>>;

const LIFE = ['id', 'sequence', 'madeS', 'sentS', 'arrivedS', 'readS', 'readStep', 'step'] as const;
/** A time or step that was never reached is NaN. */
export type CommandRecord = Readonly<Record<(typeof LIFE)[number], number> & { fate: FateName }>;

function rowsOf(table: Float64Array, width: number): Float64Array[] {
  return Array.from({ length: table.length / width }, (_, row) => table.subarray(row * width, (row + 1) * width));
}

export function framesOf(table: Float64Array): FrameRecord[] {
  return rowsOf(table, FRAME_WIDTH).map(
    (row) => Object.fromEntries(Object.entries(Frame).map(([name, column]) => [name, row[column]])) as FrameRecord,
  );
}

export function commandsOf(table: Float64Array): CommandRecord[] {
  return rowsOf(table, COMMAND_WIDTH).map(
    (row) =>
      ({
        ...Object.fromEntries(LIFE.map((name) => [name, row[Command[name]]])),
        fate: FATES[row[Command.fate]],
      }) as CommandRecord,
  );
}
