import type { Command } from 'commander';
import { sourceOf } from '../../core/scenario/traits.ts';
import { prepareRun } from '../../host/run/prepare.ts';
import { runToEnd, runUnsaved } from '../../host/run/run.ts';
import { loadScenarioFile } from '../../host/scenario/load.ts';
import { readTextFile } from '../../host/text.ts';
import type { RunSummary } from '../../protocol/library.ts';
import type { Cli } from '../cli.ts';
import { junitOption, suiteOf, writeJunit } from '../junit.ts';
import { printRun } from '../report.ts';

export function define(command: Command, cli: Cli): void {
  command
    .argument('<scenario>', 'a scenario file')
    .option('--no-save', 'only report; leave the store alone')
    .addOption(junitOption())
    .action(async (file: string, { save, junit }: { save: boolean; junit?: string }) => {
      const { settings } = cli;
      const { setup, tape, warnings } = await loadScenarioFile(file, settings);
      cli.loaded({ setup, warnings });
      if (sourceOf(setup.scenario).live) {
        cli.note('Warning: no controller can connect to "furrow run", so nothing will drive. Use "furrow serve".');
      }
      const progress = cli.progress('Running');
      const report = (summary: RunSummary): Promise<void> => {
        printRun(cli, summary);
        return writeJunit(junit, () => [suiteOf(summary.name, summary)]);
      };
      if (!save) return report(await runUnsaved({ setup, tape }, progress));

      // With --set, the file's text no longer says what was run.
      const source =
        Object.keys(settings).length > 0 ? null : { scenarioText: readTextFile(file), overridesText: '{}' };
      await report(await runToEnd(prepareRun(cli.store(), { setup, tape, source }), progress));
    });
}
