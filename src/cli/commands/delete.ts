import type { Command } from 'commander';
import { RUN_ARGUMENT } from '../arguments.ts';
import type { Cli } from '../cli.ts';
import { plural, scaled } from '../format.ts';

export function define(command: Command, cli: Cli): void {
  command.argument('<id...>', RUN_ARGUMENT).action((references: string[]) => {
    const store = cli.store();
    const ids = [...new Set(references.map((reference) => store.run(reference).id))];
    const bytes = ids.reduce((sum, id) => sum + store.run(id).info().bytes, 0);
    store.discard(ids);
    cli.print({ deleted: ids }, () => `Deleted ${plural(ids.length, 'run')}, and freed ${scaled(bytes, 'B')}.`);
  });
}
