import { ENDINGS, MISHAPS } from '../../../core/kernel/endings.ts';
import { verdictOf } from '../../../core/measure/verdict.ts';
import { statusOf, type RunInfo } from '../../../protocol/library.ts';
import { useSlice } from '../../hooks/workbench.ts';
import { plural } from '../../ui/index.ts';
import { formatLength } from './format.ts';

/** What a run's second line says, each part with its CSS class. The most telling comes first, as the end may be cut off. */
export function useFigures(run: RunInfo): { tone: string; text: string }[] {
  const busy = useSlice('runs', (activity) => activity.busy[run.id]);
  const diverges = useSlice('runs', ({ verdicts }) => verdicts[run.id]?.verified === false);
  const paused = useSlice('session', (session) => session.runId === run.id && session.state === 'paused');
  const { status, ending, delivery, timeS, timing } = run.summary;
  const finer = statusOf(run);
  const { passed } = verdictOf(run.summary);
  const parts: [tone: string, text: string | false | undefined][] = [
    ['run-busy', busy && `${busy}…`],
    ['warning', diverges && 'does not replay'],
    ['run-busy', status === 'running' && (paused ? 'paused' : 'running')],
    ['warning', finer === 'interrupted' && finer],
    ['', (finer === 'paused' || finer === 'stopped') && finer],
    ['danger', status === 'faulted' && 'faulted'],
    ['warning', status === 'finished' && MISHAPS.includes(ending!) && ENDINGS[ending!].toLowerCase()],
    ['run-tag', run.summary.source && 'measured'],
    ['danger', !!run.summary.disengagements?.length && 'disengaged'],
    ['danger', timing.timeoutCount > 0 && plural(timing.timeoutCount, 'timeout')],
    ['danger', status === 'finished' && passed === false && 'failed'],
    ['', passed === true && run.summary.checks.length > 0 && 'passed'],
    ['', formatLength(timeS)],
    ...run.tags.map((tag): [string, string] => ['run-tag', tag]),
    ['', !run.summary.source && delivery],
  ];
  return parts.flatMap(([tone, text]) => (text ? { tone, text } : []));
}
