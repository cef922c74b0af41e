import { relative } from 'node:path';
import { Option, type Command } from 'commander';
import { makeStarter, STARTERS, type Language } from '../../host/programs/starter.ts';
import type { Cli } from '../cli.ts';
import { table } from '../format.ts';

export function define(command: Command, cli: Cli): void {
  const language = new Option('--language <name>', "the controller's; typescript needs nothing installed");
  command
    .argument('<folder>', 'where to put it; it is made if it is missing')
    .addOption(language.choices(Object.keys(STARTERS)).default('python'))
    .action((folder: string, options: { language: Language }) => {
      const paths = makeStarter(folder, options.language);
      const [scenario, source, workflow] = paths.map((path) => relative('', path));
      const quoted = /\s/.test(scenario) ? `"${scenario}"` : scenario;
      cli.print({ scenario: paths[0] }, () =>
        [
          table([
            [scenario, 'two rows and a turn, over a lossy radio'],
            [source, 'the controller: make it yours'],
            [workflow, 'runs it over 20 seeds at each push'],
          ]),
          table([
            [`furrow ${quoted}`, 'opens it in the window'],
            [`furrow run ${quoted}`, 'runs it here'],
            [
              `furrow margin ${quoted} --vary link.delayMs=0..400 --resolution 50 --seeds 20`,
              'finds the delay that it stands',
            ],
          ]),
        ].join('\n\n'),
      );
    });
}
