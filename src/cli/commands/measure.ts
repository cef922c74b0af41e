import { Option, type Command } from 'commander';
import { InputError } from '../../core/errors.ts';
import { MAX_JSON_CHARACTERS } from '../../core/jsonc.ts';
import { judged } from '../../core/measure/verdict.ts';
import { MAX_DURATION_S } from '../../core/scenario/fields.ts';
import { REDUCERS } from '../../core/scenario/measures.ts';
import { parseScenario } from '../../core/scenario/parse.ts';
import { remeasured } from '../../host/studies/compare/saved.ts';
import { readTextFile } from '../../host/text.ts';
import { amountUpTo, RUN_ARGUMENT } from '../arguments.ts';
import { Exit, type Cli } from '../cli.ts';
import { table } from '../format.ts';
import { junitOption, suiteOf, writeJunit } from '../junit.ts';
import { measureRows, verdictText } from '../report.ts';

interface Options {
  readonly of?: string;
  readonly by?: string;
  readonly fromS?: number;
  readonly toS?: number;
  readonly where?: string;
  readonly junit?: string;
}

export function define(command: Command, cli: Cli): void {
  command
    .argument('<id>', RUN_ARGUMENT)
    .argument('[scenario]', 'a scenario whose "measures" and "expect" to apply')
    .option('--of <expression>', 'one measure, named "value": an expression over signals')
    .addOption(new Option('--by <reducer>', 'how its values become one figure').choices(REDUCERS))
    .option('--from-s <seconds>', 'where its window opens', amountUpTo(MAX_DURATION_S))
    .option('--to-s <seconds>', 'where its window closes', amountUpTo(MAX_DURATION_S))
    .option('--where <condition>', 'leave out the steps at which this is false')
    .addOption(junitOption())
    .action(async (id: string, file: string | undefined, { junit, ...value }: Options) => {
      const { settings } = cli;
      const stray = Object.keys(settings).find((key) => !/^(measures|expect)\b/.test(key));
      if (stray)
        throw new InputError([{ key: stray, message: 'A saved run stays as it is. Set only measures and expect.' }]);
      const text = file === undefined ? '{}' : readTextFile(file, { maxBytes: MAX_JSON_CHARACTERS });
      const one = Object.keys(value).length > 0 ? { 'measures.value': value } : {};
      const { measures, expect } = parseScenario(text, { file, settings: { ...one, ...settings } });
      if (Object.keys({ ...measures, ...expect }).length === 0) {
        throw new InputError('There is nothing to measure. Give --of and --by, or a scenario that has "measures".');
      }

      const run = cli.store().run(id);
      const checked = judged(remeasured(run, measures, { exact: true }).summary, { expect });
      // With no bounds nothing is judged, and a run that broke its own must not read as passed.
      const summary = checked.passed && checked.checks.length === 0 ? { ...checked, passed: null } : checked;
      cli.print(summary, () => [table(measureRows(summary)), verdictText(summary)].filter(Boolean).join('\n\n'));
      await writeJunit(junit, () => [suiteOf(summary.name, summary)]);
      cli.exitCode = summary.passed === false ? Exit.checkFailed : Exit.fine;
    });
}
