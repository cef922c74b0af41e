/** The commands that open a dialog. The dialogs are small, and load with the window so that no typed key is missed. */
import type { ComponentType, ReactElement } from 'react';
import type { CommandId } from '../../protocol/commands.ts';
import { BookmarkDialog } from '../bookmarks/bookmark-dialog.tsx';
import { BranchDialog } from '../branch/branch-dialog.tsx';
import { BreakpointsDialog } from '../breakpoints/breakpoints-dialog.tsx';
import { ChartPicker } from '../charts/chart-picker.tsx';
import { Palette } from '../commands/palette.tsx';
import { useCommand } from '../commands/registry.ts';
import { ShortcutSheet } from '../commands/shortcut-sheet.tsx';
import { useActiveRunId } from '../state/view.ts';
import { GoToDialog, StepManyDialog } from '../transport/go-dialogs.tsx';
import { openDialog, useDialog } from './dialog-state.ts';

interface Entry {
  readonly command: CommandId;
  readonly Content: ComponentType;
  readonly needsRun?: true;
}

const DIALOGS: readonly Entry[] = [
  { command: 'view.palette', Content: Palette },
  { command: 'help.shortcuts', Content: ShortcutSheet },
  { command: 'run.breakpoints', Content: BreakpointsDialog },
  { command: 'run.branch', Content: BranchDialog, needsRun: true },
  { command: 'run.stepMany', Content: StepManyDialog, needsRun: true },
  { command: 'go.to', Content: GoToDialog, needsRun: true },
  { command: 'go.bookmark', Content: BookmarkDialog, needsRun: true },
  { command: 'view.addChart', Content: ChartPicker, needsRun: true },
];

export function Dialogs(): ReactElement[] {
  return DIALOGS.map((entry) => <Slot key={entry.command} {...entry} />);
}

function Slot({ command, Content, needsRun }: Entry): ReactElement | false {
  const enabled = useActiveRunId() !== null || !needsRun;
  useCommand(command, () => openDialog(command), enabled);
  return useDialog(({ open }) => open === command) && enabled && <Content />;
}
