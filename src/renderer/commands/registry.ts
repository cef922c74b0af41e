/** What each user command does at present. */
import { useEffect, useEffectEvent } from 'react';
import { create } from 'zustand';
import type { CommandId } from '../../protocol/commands.ts';
import { attempt } from '../ui/toast.ts';

type Handler = () => unknown;

export const useHandlers = create((): Partial<Record<CommandId, Handler>> => ({}));

/** Handles a command while the component is mounted and `enabled`. Otherwise its buttons are greyed out. */
export function useCommand(id: CommandId, handler: Handler, enabled = true): void {
  const handle = useEffectEvent(handler);
  useEffect(() => {
    if (!enabled) return;
    useHandlers.setState({ [id]: () => handle() });
    return () => useHandlers.setState({ [id]: undefined });
  }, [id, enabled]);
}

/** Runs a command if it is enabled. A failure is shown as a toast. */
export async function runCommand(id: CommandId): Promise<void> {
  const handler = useHandlers.getState()[id];
  if (handler) await attempt(handler);
}
