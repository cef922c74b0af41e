import { Option, type Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import { findRun, listBinKeys } from '../../host/store/run-rows.ts';
import type { Cli } from '../cli.ts';
import { plural, scaled, table } from '../format.ts';
import { deleteForGood } from './delete.ts';

interface Options {
  restore?: boolean;
  empty?: boolean;
}

export function define(command: Command, cli: Cli): void {
  command
    .argument('[id...]', 'runs in the bin, by id or number; all of them if none is named')
    .addOption(new Option('--restore', 'put them back in the list').conflicts('empty'))
    .option('--empty', 'delete them for good, and free their space')
    .action((references: string[], { restore, empty }: Options) => {
      const store = cli.store();
      if (!restore && !empty) {
        if (references.length > 0) throw new InputError('Say what to do with those runs: --restore or --empty.');
        return printBin(cli);
      }
      // Nothing more of a run is read, as it may be damaged.
      const runs =
        references.length > 0 ? references.map((each) => findRun(store.db, each, 'bin')) : listBinKeys(store.db);
      const ids = [...new Set(runs.map(({ id }) => id))];
      if (empty) return deleteForGood(cli, ids, () => store.emptyBin(ids));
      store.restore(ids);
      cli.print({ restored: ids }, () => `Restored ${plural(ids.length, 'run')}.`);
    });
}

function printBin(cli: Cli): void {
  const runs = cli.store().bin();
  const rows = runs.map(({ number, id, name, bytes, deletedAt }) => [
    `${number}`,
    id,
    `${deletedAt.slice(0, 16).replace('T', ' ')} UTC`,
    scaled(bytes, 'B'),
    name.replace(/\s+/g, ' '),
  ]);
  cli.print(
    runs.map(({ id, number, name, bytes, deletedAt }) => ({ id, number, name, bytes, deletedAt })),
    () => (runs.length > 0 ? table([['#', 'ID', 'DELETED', 'SIZE', 'NAME'], ...rows], [0, 3]) : 'The bin is empty.'),
  );
}
