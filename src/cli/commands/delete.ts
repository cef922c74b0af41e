import type { Command } from 'commander';
import { bytesOfRun, findRun } from '../../host/store/run-rows.ts';
import { SALVAGE } from '../../host/store/store-error.ts';
import { RUN_ARGUMENT } from '../arguments.ts';
import type { Cli } from '../cli.ts';
import { plural, scaled } from '../format.ts';

export function define(command: Command, cli: Cli): void {
  command.argument('<id...>', RUN_ARGUMENT).action((references: string[]) => {
    const store = cli.store();
    // Nothing more of a run is read, as it may be damaged.
    const ids = [...new Set(references.map((reference) => findRun(store.db, reference).id))];
    const bytes = ids.reduce((sum, id) => sum + bytesOfRun(store.db, id), 0);
    const sound = store.discard(ids);
    if (!sound)
      cli.note(`Warning: The store ${store.file} is damaged, so not all the space went back to the disk. ${SALVAGE}`);
    cli.print(
      { deleted: ids },
      () => `Deleted ${plural(ids.length, 'run')}${sound ? `, and freed ${scaled(bytes, 'B')}` : ''}.`,
    );
  });
}
