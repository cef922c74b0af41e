import type { Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import { runLabels, splitTags } from '../../protocol/library.ts';
import { RUN_ARGUMENT } from '../arguments.ts';
import type { Cli } from '../cli.ts';

interface Options {
  name?: string;
  notes?: string;
  tags?: string[];
  pin?: boolean;
}

export function define(command: Command, cli: Cli): void {
  command
    .argument('<id>', RUN_ARGUMENT)
    .option('--name <text>', 'rename it')
    .option('--notes <text>', 'replace its notes')
    .option('--tags <a,b>', 'replace its tags', splitTags)
    .option('--pin', 'make it a baseline, which cannot be deleted')
    .option('--no-pin', 'unpin it')
    .action((id: string, { pin, ...rest }: Options) => {
      const { data, error } = runLabels.partial().safeParse({ ...rest, pinned: pin });
      if (!data)
        throw new InputError(error.issues.map(({ path, message }) => ({ key: `--${String(path[0])}`, message })));
      const run = cli.store().run(id);
      run.edit(data);
      const { name, notes, tags, pinned } = run.info();
      const lines = [
        `#${run.number} ${name}${pinned ? ', pinned' : ''}`,
        tags.length > 0 && `Tags: ${tags.join(', ')}`,
        notes,
      ];
      cli.print({ id: run.id, name, notes, tags, pinned }, () => lines.filter(Boolean).join('\n'));
    });
}
