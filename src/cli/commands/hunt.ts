import { writeFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { MAX_SEVERITY } from '../../core/analysis/hunt/space.ts';
import { parseShard, type Shard } from '../../core/analysis/sweep-plan.ts';
import { InputError } from '../../core/errors.ts';
import { furrowVersion } from '../../host/installation.ts';
import { loadScenarioFile } from '../../host/scenario/load.ts';
import { openTrial, regressionText } from '../../host/studies/hunt/hand-back.ts';
import { Hunt } from '../../host/studies/hunt/hunt.ts';
import { mergeShards } from '../../host/studies/hunt/merge.ts';
import { readTextFile } from '../../host/text.ts';
import { writeWhole } from '../../host/write-whole.ts';
import { huntChoices, type HuntChoices, type HuntResult } from '../../protocol/hunt.ts';
import { amountUpTo, parseWhole, parseWorkers } from '../arguments.ts';
import { Exit, type Cli } from '../cli.ts';
import { plural, table, wrap } from '../format.ts';

interface Options extends Partial<HuntChoices> {
  readonly workers?: number;
  readonly shard?: Shard;
  readonly merge?: string[];
  readonly out?: string;
}

export function define(command: Command, cli: Cli): void {
  command
    .argument('<scenario>', 'a scenario file that passes')
    .option(
      '--vary <key=low..high>',
      'a --set key and its range; it repeats (default: the field faults)',
      (text, earlier: string[] = []) => [...earlier, text],
    )
    .option('--severity <n>', 'scales the field faults (default: 1)', amountUpTo(MAX_SEVERITY))
    .option('--runs <n>', 'the most runs to search with (default: 300)', parseWhole)
    .option('--seed <n>', "seeds the search, and not the scenario's own draws (default: 1)", parseWhole)
    .option('--criterion <rule>', 'expect, timeouts, or bounds such as "stop.distanceM<=9"')
    .option('--workers <n>', 'threads to use (default: one for each processor)', parseWorkers)
    .option('--shard <i/n>', 'search only part i of n; keep what it prints under --json', parseShard)
    .option('--merge <files...>', 'join those shards, instead of searching')
    .option('--out <file>', 'write a scenario that fails by itself')
    .addHelpText('after', '\nIt exits with 1 if it finds a failure. After Ctrl-C, the same command resumes it.')
    .action((file: string, options: Options) => run(cli, file, options));
}

async function run(cli: Cli, file: string, { workers, shard, merge, out, ...given }: Options): Promise<void> {
  const { data: choices, error } = huntChoices.safeParse(given);
  if (!choices) throw new InputError(`--${String(error.issues[0].path[0])}: ${error.issues[0].message}.`);
  if (given.severity !== undefined && choices.vary.length > 0)
    cli.warn([{ key: '--severity', message: 'This has no effect beside --vary.' }]);
  const { warnings, ...loaded } = await loadScenarioFile(file, cli.settings);
  cli.loaded({ setup: loaded.setup, warnings });
  const hunt = new Hunt(loaded, choices);
  const result = merge
    ? mergeShards(merge, { hunt: hunt.id, build: furrowVersion() })
    : await hunt.run(cli.store(), { ...cli.progress('Hunting'), workers, shard });
  if (!result) {
    cli.note('Stopped. The same command resumes it.');
    return void (cli.exitCode = Exit.interrupted);
  }

  const failure = result.findings[0]?.text;
  const opened = await openTrial(cli.store(), { base: hunt.base, varied: result.varied, failure });
  if (out !== undefined && result.found) {
    const settings = { ...cli.settings, ...result.varied, description: result.text };
    const text = regressionText(readTextFile(file), loaded, {
      criterion: choices.criterion,
      settings,
      from: file,
      to: out,
    });
    await writeWhole(out, (handle) => writeFile(handle, text));
  }
  cli.warn(result.warnings.map((message) => ({ message })));
  const { runId: id, step, cleanId } = opened;
  cli.print(
    { ...result, id, step, cleanId, ...(shard && { shard, build: furrowVersion() }) },
    () => `${report(result)}\n\nIt is saved as run ${id}; see step ${step}. The clean run is ${cleanId}.`,
  );
  cli.exitCode = result.found ? Exit.checkFailed : Exit.fine;
}

function report({ text, findings, varied, ranges, criterion, runs, shrinkRuns }: HuntResult): string {
  const note = findings[0]?.note;
  const others = findings.slice(1).map((finding) => wrap(`Also: ${finding.text} ${finding.note ?? ''}`.trim(), ''));
  const settings = Object.entries(varied)
    .map(([key, value]) => `--set '${key}=${value}'`)
    .join(' ');
  const effort = `${plural(runs, 'run')} searched these ranges${shrinkRuns > 0 ? `, and ${shrinkRuns} more made the failure mild` : ''}. ${criterion}`;
  return [
    [wrap(text, ''), `  ${settings}`, ...(note ? [wrap(note, '')] : []), ...others].join('\n'),
    wrap(effort, ''),
    table(ranges.map(({ key, low, high }) => [`  ${key}`, `${low} to ${high}`])),
  ].join('\n\n');
}
