/** What a comparison leads with. An engineer acts on this sentence, so the gravest difference comes first. */
import { ENDINGS } from '../kernel/endings.ts';
import { NEVER_STOPPED } from '../measure/figures.ts';
import type { Summary } from '../measure/summary.ts';
import { verdictOf } from '../measure/verdict.ts';
import { OWN } from '../scenario/figures.ts';
import { plural } from '../wording.ts';
import type { Comparison } from './compare.ts';
import type { MetricDelta } from './metrics.ts';
import { figure, signedFigure } from './wording.ts';

export interface Findings extends Pick<Comparison, 'channels' | 'anchor'> {
  readonly baseline: Summary;
  readonly run: Summary;
  readonly metrics: readonly MetricDelta[];
  /** How many inputs differ. */
  readonly changes: number;
}

export function headlineOf(findings: Findings): string {
  const { channels, anchor, changes } = findings;
  const cause = changes === 0 ? 'the same inputs' : plural(changes, 'changed value');
  const grave = [...outcomeChanges(findings)];
  const figures = [...figureChanges(findings, grave.join(' '))];
  if (figures.length > 0) return [...grave, `${figures.join('. ')}, from ${cause}.`].join(' ');
  if (!anchor) return [...grave, 'The runs could not be aligned.'].join(' ');
  const differing = channels.filter((channel) => !channel.excluded && channel.firstDifferenceStep !== null).length;
  const extent =
    differing === 0
      ? `No channel differs, ${changes === 0 ? 'with' : 'despite'} ${cause}.`
      : `${differing} ${differing > 1 ? 'channels differ' : 'channel differs'}, from ${cause}.`;
  return [...grave, extent].join(' ');
}

function* outcomeChanges({ baseline, run }: Findings): Generator<string> {
  if (run.ending !== baseline.ending) yield `${endingOf(run)}, where the baseline ${endingOf(baseline).toLowerCase()}.`;
  const isShorter = run.timeS < baseline.timeS;
  if (run.ending === baseline.ending && isShorter) {
    yield `Ends at ${figure(run.timeS, 's')}, before the baseline's ${figure(baseline.timeS, 's')}.`;
  }
  const [before, after] = [baseline, run].map((summary) => verdictOf(summary, { strict: true }));
  const fresh = after.failures.find(
    ({ key }) => !key.startsWith('ending.') && !before.failures.some((failure) => failure.key === key),
  );
  // A bound that was only taken away, loosened or outrun by an earlier end, has not been met.
  const sameBounds = JSON.stringify(boundsOf(baseline)) === JSON.stringify(boundsOf(run));
  if (fresh) yield `Fails: ${fresh.text}`;
  else if (after.passed && before.passed === false && sameBounds && !isShorter && run.checks.length > 0)
    yield 'Now passes.';
}

/** Any change in the timeouts, then the one figure that says most, unless that has been `said`. */
function* figureChanges({ baseline, run, metrics }: Findings, said: string): Generator<string> {
  const changed = metrics.filter(({ delta }) => delta);
  const worded = ({ label, delta, unit }: MetricDelta): string =>
    `${label} ${signedFigure(+delta!.toPrecision(3), unit)}`;
  // A run that applied nothing has no timeouts, and one that ended early has less of everything.
  if (baseline.ending !== run.ending || [baseline, run].some(({ timing }) => timing.sent && !timing.fates.applied))
    return;
  const timeouts = changed.find(({ key }) => key === 'timing.timeoutCount');
  if (timeouts) yield worded(timeouts);

  if (!baseline.stop !== !run.stop) {
    const [unstopped, who] = run.stop ? [baseline, 'The baseline'] : [run, 'This run'];
    if (said.includes(NEVER_STOPPED)) return;
    if (unstopped.unfinishedStop) return yield `${who} was asked to stop, and never did`;
    return yield run.stop ? 'It makes a stop that the baseline does not' : "It never makes the baseline's stop";
  }
  const share = ({ baseline, run, delta }: MetricDelta): number =>
    Math.abs(delta!) / Math.max(Math.abs(baseline!), Math.abs(run!));
  const candidates = [
    ...changed.filter(({ key }) => key === 'stop.distanceM'),
    ...changed.filter(({ key }) => key.startsWith(OWN)).sort((a, b) => share(b) - share(a)),
    ...changed.filter(({ key }) => key === 'path.maxErrorM'),
  ];
  const lead = candidates.find((metric) => share(metric) >= TELLING_SHARE) ?? (timeouts ? undefined : candidates[0]);
  if (!lead) return;
  // A stop from a lower speed is shorter, and no better for that.
  const entry = changed.find((metric) => metric.key === 'stop.entrySpeedMps' && share(metric) >= TELLING_SHARE);
  yield lead.key === 'stop.distanceM' && entry
    ? `${worded(lead)}, with ${worded(entry).replace('E', 'e')}`
    : worded(lead);
}

/** A figure that moves by less than this share gives way to one that moves more. */
const TELLING_SHARE = 0.02;

function endingOf({ ending, timeS }: Summary): string {
  if (ending === null) return 'Has not ended';
  return ending === 'duration' ? 'Ran to its end' : `${ENDINGS[ending]} at ${Number(timeS.toFixed(2))} s`;
}

function boundsOf({ checks }: Summary): unknown[] {
  return checks.map(({ key, min, max }) => [key, min, max]);
}
