import type { CommandId } from '../../protocol/commands.ts';
import { Slice } from './slice.ts';

/** A branch to start the dialog from, in place of the cursor and no changes. */
interface BranchProposal {
  readonly step: number;
  readonly settings: Readonly<Record<string, unknown>>;
}

interface LayoutState {
  /** Where the panels are, as the dock writes it down. Null is the standard arrangement. */
  readonly arrangement: object | null;
  /** The panels that the user has given, or denied, the whole height of their column. */
  readonly tall: Readonly<Record<string, boolean>>;
  /** The ids of the panels that can be seen. */
  readonly inSight: readonly string[];
  /** The panel that was last asked for. It is a new object each time. */
  readonly wanted: { readonly id: string } | null;
  /** The one open dialog, by the command that opens it. */
  readonly dialog: CommandId | null;
  readonly proposal?: BranchProposal;
}

/** Where the panels are, and which dialog is open. It holds no run data. */
export class LayoutSlice extends Slice<LayoutState> {
  protected current: LayoutState = { arrangement: null, tall: {}, inSight: [], wanted: null, dialog: null };

  override connect(): void {
    this.remember('layout', ['arrangement', 'tall']);
  }

  /** Brings a panel into sight wherever it is docked, by its id in the panel list. */
  showPanel(id: string): void {
    this.set({ wanted: { id } });
  }

  setTall(id: string, tall: boolean): void {
    this.set({ tall: { ...this.state.tall, [id]: tall } });
  }

  /** The dock tells of each change. */
  arranged(arrangement: object, inSight: readonly string[]): void {
    this.set({ arrangement, inSight });
  }

  reset(): void {
    this.set({ arrangement: null, tall: {} });
  }

  openDialog(dialog: CommandId, proposal?: BranchProposal): void {
    this.set({ dialog, proposal });
  }

  closeDialog(): void {
    this.set({ dialog: null });
  }
}
