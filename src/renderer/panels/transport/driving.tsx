/** The keyboard as the person in the driver's seat, who can override drive-by-wire. */
import { Gamepad2 } from 'lucide-react';
import { useEffect, useState, type ReactElement } from 'react';
import { Gear } from '../../../core/vehicle/command.ts';
import { useCommand, useTick } from '../../hooks/commands.ts';
import { useActiveRunId, useApplied } from '../../hooks/runs.ts';
import { useWorkbench, workbench } from '../../hooks/workbench.ts';
import { isClaimed, reserveKeys } from '../../keyboard/keyboard.ts';
import { attempt } from '../../ui/index.ts';
import { CommandButton } from '../../widgets/command-button.tsx';

/** By position on the keyboard, so that the cluster keeps its shape on every layout. */
const CONTROLS = ['KeyW', 'KeyA', 'KeyS', 'KeyD'];
const GEARS: Record<string, number> = {
  Digit1: Gear.park,
  Digit2: Gear.reverse,
  Digit3: Gear.neutral,
  Digit4: Gear.low,
  Digit5: Gear.high,
};

/** A key is on or off, so it stands for a moderate effort, and for the full one with Shift. */
const MODERATE = 0.5;

export function DriveButton(): ReactElement {
  const runId = useActiveRunId();
  const openEnded = useWorkbench(({ session }) => session.isOpenEnded(runId));
  const manual = useApplied()?.scenario?.controller.kind === 'manual';
  const [choice, setChoice] = useState<{ runId: string | null; driving: boolean }>();
  const driving = openEnded && (choice?.runId === runId ? choice.driving : manual);
  useCommand('run.drive', () => setChoice({ runId, driving: !driving }), openEnded);
  useTick('run.drive', driving);
  useEffect(() => (driving ? takeTheWheel() : undefined), [driving]);
  return (
    <CommandButton command="run.drive" icon={Gamepad2} pressed={driving}>
      {driving ? 'W A S D to drive, 1–5 for P R N L H' : 'Drive'}
    </CommandButton>
  );
}

/** Returns the way to let go. */
function takeTheWheel(): () => void {
  workbench.view.seek(Infinity);
  const held = new Set<string>();
  let effort = MODERATE;
  const send = (gear: number = Gear.none): void => {
    const [throttle, left, brake, right] = CONTROLS.map((code) => (held.has(code) ? effort : 0));
    void attempt(() => workbench.session.drive({ steering: left - right, throttle, brake, gear }));
  };
  const onKey = (event: KeyboardEvent): void => {
    const down = event.type === 'keydown';
    if (event.repeat || (down && (isClaimed(event) || event.ctrlKey || event.metaKey))) return;
    effort = event.shiftKey ? 1 : MODERATE;
    if (down && event.code in GEARS) return send(GEARS[event.code]);
    if (down && CONTROLS.includes(event.code)) held.add(event.code);
    if (held.size === 0) return;
    if (!down) held.delete(event.code);
    send();
  };
  const letGo = (): void => {
    if (held.size === 0) return;
    held.clear();
    send();
  };
  // On another layout, the key in the place of W or S may spell a command.
  const release = reserveKeys([...CONTROLS, ...Object.keys(GEARS)]);
  const listening = new AbortController();
  const { signal } = listening;
  addEventListener('keydown', onKey, { signal });
  addEventListener('keyup', onKey, { signal });
  addEventListener('blur', letGo, { signal });
  return () => {
    listening.abort();
    release();
    letGo();
  };
}
