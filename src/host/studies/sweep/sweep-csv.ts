import { writeFile } from 'node:fs/promises';
import { variantAt } from '../../../core/analysis/sweep-plan.ts';
import { problemOf } from '../../../core/analysis/sweep-table.ts';
import { settingText } from '../../../core/analysis/wording.ts';
import { metricsOf, valueOf } from '../../../core/measure/figures.ts';
import { METRICS } from '../../../core/scenario/figures.ts';
import { csvText } from '../../export/records-csv.ts';
import type { SavedSweep } from './saved-sweeps.ts';

/** A row for each run, with every measure at full precision. One that was not measured is an empty cell. */
export async function writeSweepCsv(sweep: SavedSweep, file: string, only?: readonly number[]): Promise<void> {
  const { axes } = sweep.plan;
  const byKey = new Map(METRICS.map((metric) => [metric.key, metric]));
  const own: typeof byKey = new Map();
  for (const [, result] of sweep.results(only)) {
    for (const metric of 'steps' in result ? metricsOf([result]) : [])
      if (!byKey.has(metric.key)) own.set(metric.key, metric);
  }
  const metrics = [...own.values(), ...METRICS];

  function* lines(): Generator<string> {
    const headings = metrics.map(({ key, unit }) => (unit ? `${key} [${unit}]` : key));
    yield csvText([['variant', ...axes.map(({ key }) => key), 'passed', 'ending', 'problem', ...headings]]);
    for (const [variant, result] of sweep.results(only)) {
      const values = variantAt(axes, variant);
      const varied = axes.map(({ key }) => (typeof values[key] === 'number' ? values[key] : settingText(values[key])));
      const [problem, summary] = [problemOf(result), 'steps' in result ? result : null];
      const figures = metrics.map(({ key }) => (summary && valueOf(summary, key)) ?? '');
      yield csvText([[variant, ...varied, String(problem === null), summary?.ending ?? '', problem ?? '', ...figures]]);
    }
  }
  await writeFile(file, lines());
}
