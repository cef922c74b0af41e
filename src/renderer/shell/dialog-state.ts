import { create } from 'zustand';
import type { CommandId } from '../../protocol/commands.ts';

/** A branch to start the dialog from, in place of the cursor and no changes. */
interface BranchProposal {
  readonly step: number;
  readonly settings: Readonly<Record<string, unknown>>;
}

/** The one open dialog, by the command that opens it. */
export const useDialog = create((): { open: CommandId | null; proposal?: BranchProposal } => ({ open: null }));

export function openDialog(open: CommandId, proposal?: BranchProposal): void {
  useDialog.setState({ open, proposal });
}

export function closeDialog(): void {
  useDialog.setState({ open: null });
}
