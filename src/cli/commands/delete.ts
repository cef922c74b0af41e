import type { Command } from 'commander';
import { bytesOfRun, findRun } from '../../host/store/run-rows.ts';
import { SALVAGE } from '../../host/store/store-error.ts';
import { RUN_ARGUMENT } from '../arguments.ts';
import type { Cli } from '../cli.ts';
import { plural, scaled } from '../format.ts';

export function define(command: Command, cli: Cli): void {
  command
    .argument('<id...>', RUN_ARGUMENT)
    .option('--bin', 'move them to the bin, as the window does, and free no space yet')
    .action((references: string[], { bin }: { bin?: boolean }) => {
      const store = cli.store();
      // Nothing more of a run is read, as it may be damaged.
      const ids = [...new Set(references.map((reference) => findRun(store.db, reference).id))];
      if (!bin) return deleteForGood(cli, ids, () => store.discard(ids));
      store.remove(ids);
      cli.print({ deleted: ids }, () => `Moved ${plural(ids.length, 'run')} to the bin, which "furrow bin" shows.`);
    });
}

/** `free` returns false if damage kept some of the space. */
export function deleteForGood(cli: Cli, ids: readonly string[], free: () => boolean): void {
  const { db, file } = cli.store();
  const bytes = ids.reduce((sum, id) => sum + bytesOfRun(db, id), 0);
  const sound = free();
  if (!sound) cli.note(`Warning: The store ${file} is damaged, so not all the space went back to the disk. ${SALVAGE}`);
  cli.print(
    { deleted: ids },
    () => `Deleted ${plural(ids.length, 'run')}${sound ? `, and freed ${scaled(bytes, 'B')}` : ''}.`,
  );
}
