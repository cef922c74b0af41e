import { Option, type Command } from 'commander';
import { shortestSingle } from '../../host/export/decimal.ts';
import { checkStep, Replay, ReplayError } from '../../host/run/replay.ts';
import type { SavedRun } from '../../host/store/saved-run.ts';
import { parseWhole, RUN_ARGUMENT } from '../arguments.ts';
import type { Cli } from '../cli.ts';
import { fixed, table } from '../format.ts';
import { printLog } from '../program-report.ts';
import { runReport } from '../report.ts';

export function define(command: Command, cli: Cli): void {
  command
    .argument('<id>', RUN_ARGUMENT)
    .option('--step <n>', 'show every channel, and the hash of the state, after this many steps', parseWhole)
    .addOption(new Option('--log', 'show what its program printed, each line at its step').conflicts('step'))
    .action((id: string, { step, log }: { step?: number; log?: true }) => {
      const run = cli.store().run(id);
      if (log) return printLog(cli, run);
      if (step !== undefined) return showStep(cli, run, step);
      const info = run.info();
      const bookmarks = run.bookmarks().map((mark) => `\nBookmark at step ${mark.step}: ${mark.note}`);
      cli.print({ id: run.id, ...info.summary }, () =>
        [runReport(info.summary, info, run), bookmarks.join('')].join('\n').trim(),
      );
    });
}

function showStep(cli: Cli, run: SavedRun, step: number): void {
  checkStep(run, step);
  const stateHash = replayedHash(cli, run, step);
  const values = Array.from(run.row(step), shortestSingle);
  const channels = Object.fromEntries(run.channels.map(({ key }, index) => [key, values[index]]));
  cli.print({ step, stateHash, channels }, () => {
    const { name, stepHz } = run.summary();
    const rows = run.channels.map(({ key, unit, states }) => [
      key,
      states?.[channels[key]] ?? `${channels[key]}`,
      unit,
    ]);
    const heading = `${name}  (#${run.number}), step ${step} of ${run.lastStep()}, ${fixed(step / stepHz, 3)} s`;
    return `${heading}\nState hash ${stateHash ?? 'unknown'}\n\n${table(rows, [1])}`;
  });
}

/** Null for a run that no longer replays, whose channels can be shown all the same. */
function replayedHash(cli: Cli, run: SavedRun, step: number): string | null {
  try {
    return new Replay(run).at(step).stateHash();
  } catch (error) {
    if (!(error instanceof ReplayError)) throw error;
    cli.warn(error.problems);
    return null;
  }
}
