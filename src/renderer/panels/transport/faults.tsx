import { useState, type ReactElement } from 'react';
import type { Fault } from '../../../core/run/setup.ts';
import { useCommand } from '../../hooks/commands.ts';
import { useWorkbench, workbench } from '../../hooks/workbench.ts';
import { formatCount, Select, toast } from '../../ui/index.ts';
import { CommandButton } from '../../widgets/command-button.tsx';

const LENGTHS = [20, 50, 80, 100, 150, 250, 500, 1000, 5000].map((ms) => ({ value: String(ms), label: `${ms} ms` }));

/** Buttons that put a fault into the run at its head. Each is recorded, so the run still replays. */
export function FaultButtons(): ReactElement {
  const [ms, setMs] = useState('150');
  const enabled = useWorkbench(({ view }) => view.isOpenEnded);
  const inject = (fault: Fault, name: string) => async () => {
    const step = await workbench.session.inject({ fault, ms: Number(ms) });
    toast(`Injected a ${ms} ms ${name} at step ${formatCount(step)}.`);
  };
  useCommand('run.hostStall', inject('host-stall', 'host stall'), enabled);
  useCommand('run.controllerStall', inject('controller-stall', 'controller stall'), enabled);
  useCommand('run.outage', inject('outage', 'link outage'), enabled);
  return (
    <>
      <span className="muted">Inject</span>
      <Select label="Length of the fault" value={ms} options={LENGTHS} onChange={setMs} width={80} />
      <CommandButton command="run.hostStall">Host stall</CommandButton>
      <CommandButton command="run.controllerStall">Controller stall</CommandButton>
      <CommandButton command="run.outage">Link outage</CommandButton>
    </>
  );
}
