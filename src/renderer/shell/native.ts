/** Keeps the window's title and the native menu true to the model. */
import { useEffect } from 'react';
import { COMMAND_IDS } from '../../protocol/commands.ts';
import { useTick } from '../hooks/commands.ts';
import { desktop, useSlice, useWorkbench } from '../hooks/workbench.ts';

export function useTitle(): void {
  const title = useWorkbench(({ draft, files }) => {
    const modified = draft.isModified || files.state.files.some(({ token }) => files.isModified(token));
    return `${modified ? '• ' : ''}${draft.name} - Furrow`;
  });
  useEffect(() => void (document.title = title), [title]);
}

export function useNativeMenu(): void {
  const { handlers, ticked } = useSlice('commands');
  useTick(
    'view.follow',
    useSlice('view', ({ follow }) => follow),
  );
  useEffect(() => {
    const enabled = COMMAND_IDS.filter((id) => handlers[id]);
    void desktop.setMenu(enabled, [...ticked]);
  }, [handlers, ticked]);
}
