/** A comparison as tables of text, for the terminal and the report. */
import { VERDICTS, type ChannelComparison } from '../../../core/analysis/compare.ts';
import { headingOf } from '../../../core/scenario/figures.ts';
import type { Tolerance } from '../../../core/analysis/tolerance.ts';
import { figure, settingText, signedFigure, type TextTable } from '../../../core/analysis/wording.ts';
import type { RunComparison, RunLabel } from '../../../protocol/compare.ts';

export function titleOf({ name, number }: RunLabel): string {
  return `${name} #${number}`;
}

export function changeTable({ changes }: Pick<RunComparison, 'changes'>): TextTable {
  return [
    ['Input', 'Baseline', 'Run', 'From step'],
    ...changes.map(({ key, baseline, run, fromStep }) => [key, settingText(baseline), settingText(run), `${fromStep}`]),
  ];
}

export function metricTable({ metrics }: Pick<RunComparison, 'metrics'>): TextTable {
  return [
    ['Metric', 'Baseline', 'Run', 'Change'],
    ...metrics.map((row) => [headingOf(row), figure(row.baseline), figure(row.run), signedFigure(row.delta)]),
  ];
}

export function channelTable(channels: readonly ChannelComparison[]): TextTable {
  const cells = (channel: ChannelComparison): string[] => [
    channel.key,
    channel.excluded ? 'Left out' : VERDICTS[channel.verdict],
    `${channel.firstDifferenceStep ?? '–'}`,
    signedFigure(channel.maxDifference, channel.unit),
    toleranceText(channel.tolerance),
  ];
  return [['Channel', 'Verdict', 'From step', 'Greatest difference', 'Tolerance'], ...channels.map(cells)];
}

function toleranceText({ absolute, relative, timeS }: Tolerance): string {
  const parts = [absolute && figure(absolute), relative && figure(100 * relative, '%'), timeS && figure(timeS, 's')];
  return parts.filter(Boolean).join(', ') || 'exact';
}
