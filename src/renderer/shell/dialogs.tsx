/** The commands that open a dialog. The dialogs are small, and load with the window so that no typed key is missed. */
import type { ComponentType, ReactElement } from 'react';
import type { CommandId } from '../../protocol/commands.ts';
import { useCommand } from '../hooks/commands.ts';
import { useActiveRunId } from '../hooks/runs.ts';
import { useSlice, workbench } from '../hooks/workbench.ts';
import { BookmarkDialog } from '../panels/bookmarks/bookmark-dialog.tsx';
import { BranchDialog } from '../panels/branch/branch-dialog.tsx';
import { BreakpointsDialog } from '../panels/breakpoints/breakpoints-dialog.tsx';
import { ChartPicker } from '../panels/charts/chart-picker.tsx';
import { GoToDialog, StepManyDialog } from '../panels/transport/go-dialogs.tsx';
import { Palette } from './palette.tsx';
import { ShortcutSheet } from './shortcut-sheet.tsx';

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
  useCommand(command, () => workbench.layout.openDialog(command), enabled);
  return useSlice('layout', ({ dialog }) => dialog === command) && enabled && <Content />;
}
