/** The commands and frames around a range of steps. */
import { Command, COMMAND_WIDTH } from '../../core/link/record.ts';
import type { Traffic } from '../../protocol/data.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { CHUNK_ROWS } from '../store/table.ts';
import { ReplayError, type Replay } from './replay.ts';

/** Frames given for each command of the limit. At 1000 Hz there are twenty to a command, but no room to draw them. */
const FRAMES_PER_COMMAND = 4;

/** The ids, up to but not including the second, of the commands that were made, on their way or settled in a range. */
export function commandIds(run: SavedRun, from: number, to: number): [first: number, end: number] {
  const { commands } = run.tables;
  let first = commands.firstRowFrom(from);
  // Commands are in order of making, so look back for as long as earlier ones were still on their way.
  for (let found = 0; found === 0 && first > 0;) {
    const start = Math.max(0, first - CHUNK_ROWS);
    found = commands.columns(start, first - start, [Command.step])[0].findIndex((step) => step >= from);
    if (found >= 0) first = start + found;
  }
  return [first, commands.firstRowFrom(to + 1)];
}

export function readTraffic(replay: Replay, from: number, to: number, limit: number): Traffic {
  const { run } = replay;
  return run.db.reading(() => {
    const [first, end] = commandIds(run, from, to);
    const truncated = end - first > limit;
    const saved = run.commands(first, Math.min(end - first, limit));
    const open =
      truncated || end < run.tables.commands.length() ? [] : unsettledCommands(replay, to, limit - (end - first));
    const commands = new Float64Array(saved.length + open.length);
    commands.set(saved);
    commands.set(open, saved.length);
    const firstMade = commands.length > 0 ? commands[Command.madeStep] : from;
    const lastMade = truncated ? commands[commands.length - COMMAND_WIDTH + Command.madeStep] : to;
    const firstFrame = Math.max(0, run.tables.frames.firstRowFrom(Math.min(from, firstMade)) - 1);
    const frameCount = run.tables.frames.firstRowFrom(lastMade + 1) + 1 - firstFrame;
    const frames = run.frames(firstFrame, Math.min(frameCount, FRAMES_PER_COMMAND * limit));
    return { commands, frames, truncated: truncated || frameCount > FRAMES_PER_COMMAND * limit };
  });
}

/** A command is saved once its fate is known. At the head of an unfinished run, the others come from its replay. */
function unsettledCommands(replay: Replay, to: number, limit: number): number[] {
  const step = replay.run.lastStep();
  if (step < 0 || replay.run.outline().summary.ending !== null) return [];
  try {
    const rows = replay.at(step).unsettledCommands().slice(0, limit);
    return rows.filter((row) => row[Command.madeStep] <= to).flatMap((row) => [...row]);
  } catch (error) {
    if (error instanceof ReplayError) return [];
    throw error;
  }
}
