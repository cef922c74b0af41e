import { useEffect, useEffectEvent } from 'react';
import { COMMANDS, type CommandId } from '../../protocol/commands.ts';
import type { FileGrant, FileKind } from '../../protocol/desktop.ts';
import { attempt, type MenuAction } from '../ui/index.ts';
import { useSlice, workbench } from './workbench.ts';

/** Handles a command while the component is mounted and `enabled`. Otherwise its buttons are greyed out. */
export function useCommand(id: CommandId, handler: () => unknown, enabled = true): void {
  const handle = useEffectEvent(handler);
  useEffect(() => (enabled ? workbench.commands.handle(id, () => handle()) : undefined), [id, enabled]);
}

/** Ticks a toggle in the native menu while it is on. */
export function useTick(id: CommandId, on: boolean): void {
  useEffect(() => workbench.commands.tick(id, on), [id, on]);
}

/** A command as a menu or a button shows it. */
export function useCommandItem(id: CommandId): MenuAction {
  const disabled = useSlice('commands', ({ handlers }) => !handlers[id]);
  return {
    label: COMMANDS[id].label,
    accelerator: COMMANDS[id].key,
    disabled,
    onSelect: () => workbench.commands.run(id),
  };
}

/** Handles files of one kind. A tab lists the kind under `opens`, so that such a file brings it to the front. */
export function useFileHandler(kind: FileKind, handler: (file: FileGrant) => unknown): void {
  const file = useSlice('commands', ({ inbox }) => inbox.find((waiting) => waiting.kind === kind));
  const handle = useEffectEvent(handler);
  useEffect(() => {
    if (!file) return;
    workbench.commands.takeFile(file);
    void attempt(() => handle(file));
  }, [file]);
}

export function closeDialog(): void {
  workbench.layout.closeDialog();
}
