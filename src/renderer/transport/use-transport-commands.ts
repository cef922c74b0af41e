import { InputError } from '../../core/errors.ts';
import type { Direction } from '../../protocol/data.ts';
import { useCommand } from '../commands/registry.ts';
import { showProblem } from '../editor/sought-problem.ts';
import { askWhyHere } from '../events/ask-why.ts';
import { listedKinds } from '../events/kinds.ts';
import { call } from '../service/call.ts';
import { resetRun, runDraft } from '../state/launch.ts';
import { isOpenEnded } from '../state/runs.ts';
import { cursorNow, jumpTo, useActiveRunId, useDerived } from '../state/view.ts';
import { changeSpeed, isPlaying, jumpToFound, pause, play, stepFrame, stepTicks } from './transport.ts';

export function useTransportCommands(): void {
  const runId = useActiveRunId() ?? '';
  const hasRun = runId !== '';
  const openEnded = useDerived(() => isOpenEnded(runId));
  const toEvent = (direction: Direction): Promise<void> =>
    jumpToFound(
      call('data.nextEvent', { runId, step: cursorNow(), direction, kinds: listedKinds() }),
      'event',
      direction,
    );

  useCommand('run.start', start);
  useCommand('run.reset', () => resetRun(runId), hasRun);
  useCommand('run.stop', () => call('session.stop', {}), openEnded);
  useCommand('run.toggle', () => (!hasRun ? start() : isPlaying() ? pause() : play()));
  useCommand('run.stepTick', () => stepTicks(1), hasRun);
  useCommand('run.stepFrame', () => stepFrame(runId, 'forward'), hasRun);
  useCommand('run.slower', () => changeSpeed(-1));
  useCommand('run.faster', () => changeSpeed(1));
  useCommand('go.backTick', () => stepTicks(-1), hasRun);
  useCommand('go.backFrame', () => stepFrame(runId, 'backward'), hasRun);
  useCommand('go.previousEvent', () => toEvent('backward'), hasRun);
  useCommand('go.nextEvent', () => toEvent('forward'), hasRun);
  useCommand('go.why', () => askWhyHere(runId), hasRun);
  useCommand('go.start', () => jumpTo(0), hasRun);
  useCommand('go.head', () => jumpTo(Infinity), hasRun);
}

async function start(): Promise<void> {
  try {
    await runDraft();
  } catch (error) {
    if (error instanceof InputError) showProblem(error.problems[0]);
    throw error;
  }
}
