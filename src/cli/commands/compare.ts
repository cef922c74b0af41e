import { InvalidArgumentError, type Command } from 'commander';
import { describeAlignment, type Alignment } from '../../core/analysis/alignment.ts';
import { isPass, VERDICTS, worstOf } from '../../core/analysis/compare.ts';
import { signedFigure, type TextTable } from '../../core/analysis/wording.ts';
import { EVENT_KINDS, type EventKind } from '../../core/kernel/events.ts';
import { writeReport } from '../../host/studies/compare/report.ts';
import { compareSaved } from '../../host/studies/compare/saved.ts';
import { changeTable, channelTable, metricTable, titleOf } from '../../host/studies/compare/tables.ts';
import type { RunComparison } from '../../protocol/compare.ts';
import { RUN_ARGUMENT } from '../arguments.ts';
import { Exit, type Cli } from '../cli.ts';
import { table } from '../format.ts';
import { addToleranceOptions, findings, tolerancesFrom, type ToleranceOptions } from '../verdicts.ts';

/** The report's tables stop here. The JSON and the HTML have the rest. */
const LISTED_ROWS = 8;

interface Options extends ToleranceOptions {
  readonly align?: Alignment;
  readonly overlap?: boolean;
  readonly report?: string;
}

export function define(command: Command, cli: Cli): void {
  addToleranceOptions(command)
    .argument('<baseline>', RUN_ARGUMENT)
    .argument('<run...>', 'one or more runs to judge against it')
    .option('--align <by>', 'step (the default), time, or an event such as brake or outage:2', parseAlignment)
    .option('--overlap', 'judge only the steps that both runs cover')
    .option('--report <file>', 'also write the comparison as one HTML file')
    .action(async (baselineId: string, runIds: string[], given: Options) => {
      const alignment = given.align ?? { by: 'step' };
      const options = { alignment, tolerances: tolerancesFrom(cli, given), overlapOnly: given.overlap ?? false };
      const comparisons = compareSaved(cli.store(), { baselineId, runIds, options });
      if (given.report !== undefined) await writeReport(cli.store(), comparisons, options, given.report);
      const verdict = worstOf(comparisons.map((comparison) => comparison.verdict));
      const worst = comparisons.find((comparison) => comparison.verdict === verdict)!;
      const json = runIds.length === 1 ? worst : { verdict, firstDivergence: worst.firstDivergence, comparisons };
      cli.print(json, () => comparisons.map((comparison) => report(comparison, alignment)).join('\n\n\n'));
      cli.exitCode = isPass(verdict) ? Exit.fine : Exit.checkFailed;
    });
}

function parseAlignment(text: string): Alignment {
  if (text === 'step' || text === 'time') return { by: text };
  const [, event = '', occurrence = '1'] = /^([a-z-]+)(?::([1-9]\d*))?$/.exec(text) ?? [];
  if (Object.hasOwn(EVENT_KINDS, event))
    return { by: 'event', event: event as EventKind, occurrence: Number(occurrence) };
  throw new InvalidArgumentError(`Give step, time, or one of these events: ${Object.keys(EVENT_KINDS).join(', ')}.`);
}

function report(comparison: RunComparison, alignment: Alignment): string {
  const { baseline, run, verdict, headline, anchor, channels, metrics } = comparison;
  const offset =
    anchor && alignment.by === 'event'
      ? [
          `Aligned on ${describeAlignment(alignment)}: step ${anchor.runStep} beside ${anchor.baselineStep}, an offset of ${signedFigure(anchor.offsetS, 's')}.`,
        ]
      : [];
  return [
    [
      `${titleOf(run)} against ${titleOf(baseline)}: ${VERDICTS[verdict].toLowerCase()}.`,
      headline,
      ...offset,
      ...findings(comparison),
    ].join('\n'),
    shortTable(changeTable(comparison)),
    shortTable(metricTable({ metrics: metrics.filter(({ delta }) => delta !== 0) })),
    shortTable(channelTable(channels.filter((channel) => !channel.excluded && channel.verdict !== 'identical'))),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function shortTable([header, ...rows]: TextTable): string {
  if (rows.length === 0) return '';
  const more = rows.length > LISTED_ROWS ? `\nand ${rows.length - LISTED_ROWS} more` : '';
  return table([header, ...rows.slice(0, LISTED_ROWS)]) + more;
}
