import { useCommand } from '../../hooks/commands.ts';
import { useActiveRunId } from '../../hooks/runs.ts';
import { useWorkbench, workbench } from '../../hooks/workbench.ts';
import { SPEEDS } from '../../model/transport.ts';

export function useTransportCommands(): void {
  const { launch, session, transport, events, view } = workbench;
  const runId = useActiveRunId() ?? '';
  const hasRun = runId !== '';
  const openEnded = useWorkbench(() => view.isOpenEnded);
  const speed = useWorkbench(() => session.speed);
  const isLive = useWorkbench(() => session.state.live && session.state.state !== 'ended');

  useCommand('run.start', () => launch.runOrShowProblem());
  useCommand('run.reset', () => launch.reset(runId), hasRun);
  useCommand('run.stop', () => session.stop(), openEnded);
  useCommand('run.toggle', () => transport.toggle());
  useCommand('run.stepTick', () => transport.stepTicks(1), hasRun);
  useCommand('run.stepFrame', () => transport.stepFrame('forward'), hasRun);
  useCommand('run.slower', () => transport.changeSpeed(-1), !isLive && speed !== SPEEDS[0]);
  useCommand('run.faster', () => transport.changeSpeed(1), !isLive && speed !== SPEEDS.at(-1));
  useCommand('go.backTick', () => transport.stepTicks(-1), hasRun);
  useCommand('go.backFrame', () => transport.stepFrame('backward'), hasRun);
  useCommand('go.previousEvent', () => transport.findEvent('backward'), hasRun);
  useCommand('go.nextEvent', () => transport.findEvent('forward'), hasRun);
  useCommand('go.why', () => events.askWhyHere(runId), hasRun);
  useCommand('go.start', () => view.jumpTo(0), hasRun);
  useCommand('go.head', () => view.jumpTo(Infinity), hasRun);
}
