import type { Command } from 'commander';
import { resultOf } from '../../core/measure/verdict.ts';
import { matchesRun, statusOf, type RunInfo } from '../../protocol/library.ts';
import type { Cli } from '../cli.ts';
import { fixed, scaled, table } from '../format.ts';

const HEADINGS = ['#', 'ID', 'STATUS', 'RESULT', 'DELIVERY', 'LENGTH', 'TIMEOUTS', 'SIZE', 'NAME'];

export function define(command: Command, cli: Cli): void {
  command.argument('[text...]', 'words to find in names, tags, notes and bookmarks').action((words: string[]) => {
    const all = cli.store().list();
    const runs = all.filter((run) => matchesRun(run, words.join(' ')));
    const none = all.length > 0 ? 'No run matches.' : 'There are no runs yet. "furrow run SCENARIO" saves one.';
    cli.print(cli.json && runs.map(({ id }) => cli.store().run(id).summary()), () =>
      runs.length > 0 ? table([HEADINGS, ...runs.map(rowOf)], [0, 5, 6, 7]) : none,
    );
  });
}

function rowOf(run: RunInfo): string[] {
  const { number, id, name, tags, pinned, bytes, summary } = run;
  const { delivery, timeS, timing } = summary;
  const labels = [...(pinned ? ['pinned'] : []), ...tags].map((label) => `[${label}]`);
  const title = [name, ...labels].join(' ').replace(/\s+/g, ' ');
  return [
    `${number}`,
    id,
    statusOf(run),
    resultOf(summary),
    summary.source ? 'measured' : delivery,
    `${fixed(timeS, 1)} s`,
    fixed(timing.timeoutCount, 0),
    scaled(bytes, 'B'),
    title,
  ];
}
