/** A run's summary in words. */
import { ROUGH } from '../core/measure/figures.ts';
import { describeProgress } from '../core/measure/tracking.ts';
import { ENDINGS } from '../core/kernel/endings.ts';
import { FATES } from '../core/kernel/fates.ts';
import { describeOlderModel } from '../core/kernel/model.ts';
import type { Silence, Summary } from '../core/measure/summary.ts';
import { adviceOn, describeCheck, verdictOf } from '../core/measure/verdict.ts';
import { figure } from '../core/analysis/wording.ts';
import { deliveryOf, sourceOf } from '../core/scenario/traits.ts';
import type { SavedRun } from '../host/store/saved-run.ts';
import type { RunInfo, RunSummary } from '../protocol/library.ts';
import { Exit, type Cli } from './cli.ts';
import { fixed, plural, scaled, table, whole, wrap } from './format.ts';
import { programReport } from './program-report.ts';

/** The report explains this many timeouts, and as many hidden silences. The JSON has the others. */
const EXPLAINED = 5;

/** The ledger's integrator line is reported once it is over both of these. The share is of the fuel. */
const LARGE_ERROR_J = 1000;
const LARGE_ERROR_SHARE = 0.002;

/** Prints a run that was just simulated, and sets the exit code by how it went. */
export function printRun(cli: Cli, summary: RunSummary): void {
  const run = summary.id === null ? undefined : cli.store().run(summary.id);
  cli.print(summary, () => runReport(summary, run?.info(), run));
  if (cli.json) cli.warn(summary.program?.notes.map((message) => ({ message })) ?? []);
  if (summary.status === 'faulted') cli.note(`The simulation failed. ${summary.error ?? ''}`);
  cli.exitCode = exitCodeOf(summary);
}

function exitCodeOf(summary: Summary): number {
  const { status } = summary;
  if (status === 'faulted') return Exit.failed;
  if (status === 'interrupted') return Exit.interrupted;
  return verdictOf(summary).passed === false ? Exit.checkFailed : Exit.fine;
}

/** `info` and `saved` are those of a saved run. */
export function runReport(summary: Summary, info?: RunInfo, saved?: SavedRun): string {
  const { timeouts, timeoutCount, hiddenSilences } = summary.timing;
  return [
    heading(summary, info),
    table(summary.source ? measuredFigures(summary) : figures(summary)),
    ...disengagements(summary),
    programReport(summary, saved),
    ...silences('Timeout', timeouts, timeoutCount),
    ...silences('Hidden silence', hiddenSilences, hiddenSilences.length),
    table(measureRows(summary)),
    verdictText(summary),
    info?.notes,
    info && summary.status === 'interrupted' && `"furrow continue ${info.number}" finishes it.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function heading(summary: Summary, info?: RunInfo): string {
  const { name, status, ending, steps, timeS, delivery, error } = summary;
  const outcome = ending
    ? ENDINGS[ending]
    : status === 'running'
      ? 'Running,'
      : info?.paused
        ? 'Paused'
        : 'Interrupted';
  return [
    `${name}  ${info ? `(#${info.number}, ${info.id})` : '(not saved)'}`,
    summary.source
      ? `Measured: ${fixed(timeS, 3)} s of a log, as ${plural(steps, 'step')}.`
      : `${outcome} after ${plural(steps, 'step')}, ${fixed(timeS, 3)} s, under ${delivery} delivery.`,
    info?.parent && `Branched from ${info.parent.id} at step ${whole(info.parent.step)}.`,
    summary.controller &&
      sourceOf({ controller: { kind: summary.controller } }).live &&
      !deliveryOf(summary).lockstep &&
      'It ran on the real clock, so it is recorded, not repeatable.',
    describeOlderModel(summary.modelVersion),
    error?.split('\n')[0],
  ]
    .filter(Boolean)
    .join('\n');
}

function figures(summary: Summary): string[][] {
  const { timing, vehicle, path, route, farm, energy, stateHash, stop, unfinishedStop } = summary;
  const asked = stop ?? unfinishedStop;
  const isApplied = timing.fates.applied > 0;
  const fates = FATES.filter((fate) => timing.fates[fate] > 0).toSorted((a, b) => timing.fates[b] - timing.fates[a]);
  const { total } = timing.latency;
  const ranks = (['p50', 'p95', 'p99', 'max'] as const).map((rank) => `${rank} ${fixed(total[`${rank}Ms`], 1)} ms`);
  const rows: [label: string, shown: boolean, ...parts: string[]][] = [
    ['Commands', true, `${whole(timing.sent)} sent`, ...fates.map((fate) => `${whole(timing.fates[fate])} ${fate}`)],
    [
      'Timeouts',
      true,
      whole(timing.timeoutCount),
      `oldest command ${isApplied ? `${fixed(1000 * timing.maxCommandAgeS, 0)} ms` : '–'}`,
    ],
    ['Queue', true, `deepest ${whole(timing.maxQueueDepth)}`, `low water ${whole(timing.lowWater)}`],
    [
      'Missed',
      true,
      plural(timing.repeatedTicks, 'repeated tick'),
      plural(timing.skippedCommands, 'skipped command'),
      plural(timing.skippedCycles, 'skipped cycle'),
      `${fixed(1000 * timing.discardedS, 0)} ms discarded`,
    ],
    ['Latency', true, ...(isApplied ? ranks : ['–'])],
    [
      'Vehicle',
      true,
      `${fixed(vehicle.distanceM, 2)} m driven`,
      `top speed ${fixed(vehicle.maxSpeedMps, 2)} m/s`,
      `ending at (${fixed(vehicle.xM, 2)}, ${fixed(vehicle.yM, 2)}) m and ${fixed(vehicle.speedMps, 2)} m/s`,
    ],
    [
      'Stop',
      !!asked,
      `asked for at ${fixed((asked?.step ?? 0) / summary.stepHz, 2)} s and ${fixed(asked?.entrySpeedMps ?? 0, 2)} m/s`,
      stop
        ? `${stop.calledOff ? 'called off after' : 'made in'} ${fixed(stop.distanceM, 2)} m and ${fixed(stop.timeS, 2)} s`
        : 'and not made',
    ],
    ['Path error', path.maxErrorM > 0, `rms ${fixed(path.rmsErrorM, 2)} m`, `max ${fixed(path.maxErrorM, 2)} m`],
    ['Route', !!route, route ? describeProgress(route) : ''],
    [
      'Farm',
      farm.crushedM2 > 0 || farm.maxRutM > 0,
      `${fixed(farm.crushedM2, 1)} m² of crop crushed`,
      `deepest rut ${fixed(1000 * farm.maxRutM, 0)} mm`,
    ],
    [
      'Energy',
      true,
      ...(['fuel', 'slip', 'soil', 'residual'] as const).map((line) => `${line} ${scaled(energy[`${line}J`], 'J')}`),
    ],
    [
      'Integrator',
      Math.abs(energy.integratorJ ?? 0) > Math.max(LARGE_ERROR_J, LARGE_ERROR_SHARE * energy.fuelJ),
      `${energy.integratorJ! < 0 ? 'made' : 'lost'} ${scaled(Math.abs(energy.integratorJ!), 'J')} by its own error`,
      'so distrust this run. A higher host.stepHz shrinks that, unless the vehicle hit something.',
    ],
    ['State hash', true, stateHash],
  ];
  return rows.filter(([, shown]) => shown).map(([label, , ...parts]) => [label, parts.join(', ')]);
}

function measuredFigures({ timing, vehicle }: Summary): string[][] {
  const row = (label: string, ...parts: [number, string][]): string[] => [
    label,
    parts.flatMap(([value, text]) => (Number.isFinite(value) ? text : [])).join(', ') || 'not in the log',
  ];
  return [
    row('Commands', [timing.sent, `${whole(timing.sent)} recorded`]),
    row(
      'Timeouts',
      [timing.timeoutCount, whole(timing.timeoutCount)],
      [timing.maxCommandAgeS, `oldest command ${fixed(1000 * timing.maxCommandAgeS, 0)} ms`],
    ),
    row(
      'Vehicle',
      [vehicle.distanceM, `${fixed(vehicle.distanceM, 2)} m driven`],
      [vehicle.maxSpeedMps, `top speed ${fixed(vehicle.maxSpeedMps, 2)} m/s`],
      [vehicle.xM + vehicle.yM, `ending at (${fixed(vehicle.xM, 2)}, ${fixed(vehicle.yM, 2)}) m`],
    ),
  ];
}

function disengagements({ disengagements: all = [] }: Summary): string[] {
  const paragraphs = all
    .slice(0, EXPLAINED)
    .map(
      ({ timeS, reason, explanation }) => `Disengaged at ${fixed(timeS, 3)} s (${reason}).\n${wrap(explanation, '  ')}`,
    );
  const others = all.length - paragraphs.length;
  return others > 0 ? [...paragraphs, `And ${plural(others, 'more disengagement')}; see --json.`] : paragraphs;
}

function silences(title: string, list: readonly Silence[], count: number): string[] {
  const paragraphs = list
    .slice(0, EXPLAINED)
    .map(({ startS, step, durationS, cause, subsystems, explanation, cure }) => {
      const when = `at ${fixed(startS, 3)} s (step ${step}), for ${fixed(1000 * durationS, 0)} ms`;
      const where = subsystems.length > 0 ? ` on ${subsystems.join(', ')}` : '';
      return [`${title} ${when}${where}. Cause: ${cause}.`, wrap(explanation, '  '), wrap(`Cure: ${cure}`, '  ')].join(
        '\n',
      );
    });
  const others = count - paragraphs.length;
  return others > 0 ? [...paragraphs, `And ${plural(others, `more ${title.toLowerCase()}`)}; see --json.`] : paragraphs;
}

export function measureRows({ measures = {}, measureDetails = {} }: Partial<Summary>): string[][] {
  return Object.entries(measureDetails).map(([name, { unit, missing, least }]) => [
    `measures.${name}`,
    missing ? `–  ${missing}` : figure(measures[name], unit) + (least === undefined ? '' : `  ${ROUGH}`),
  ]);
}

export function verdictText(summary: Summary): string {
  const { passed, failures, checks } = verdictOf(summary);
  if (summary.status === 'faulted' || checks.length === 0) return '';
  if (passed === null) return 'Not judged, since it did not run to its end.';
  const rows = [
    ...failures.filter(({ mishap }) => mishap).map(({ text }) => ['FAILED', text]),
    ...checks.map((check) =>
      check.passed
        ? ['passed', describeCheck(check)]
        : ['FAILED', describeCheck(check) + (check.missing ? '' : ` See step ${check.step}.`)],
    ),
  ];
  return [table(rows), ...adviceOn(checks)].join('\n');
}
