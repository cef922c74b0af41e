import type { CommandId } from '../../protocol/commands.ts';
import { Slice } from './slice.ts';

export const AREAS = ['centre', 'editor', 'events'] as const;
export type Area = (typeof AREAS)[number];

/** A branch to start the dialog from, in place of the cursor and no changes. */
interface BranchProposal {
  readonly step: number;
  readonly settings: Readonly<Record<string, unknown>>;
}

interface LayoutState extends Readonly<Record<Area, string>> {
  /** The centre tabs that take the whole height, hiding the charts. */
  readonly tall: Readonly<Record<string, boolean>>;
  /** The sizes of each group's panels, in percent. */
  readonly sizes: Readonly<Record<string, Record<string, number>>>;
  /** Rises when the layout is reset. */
  readonly generation: number;
  /** The one open dialog, by the command that opens it. */
  readonly dialog: CommandId | null;
  readonly proposal?: BranchProposal;
}

const STANDARD = { centre: 'map', editor: 'scenario', events: 'events', tall: {}, sizes: {} };

/** Which tabs and which dialog are in front. It holds no run data. */
export class LayoutSlice extends Slice<LayoutState> {
  protected current: LayoutState = { ...STANDARD, generation: 0, dialog: null };

  override connect(): void {
    this.remember('layout', [...AREAS, 'tall', 'sizes']);
  }

  /** Brings a tab to the front, by its id in the panel list. */
  showPanel(id: string, area: Area = 'centre'): void {
    this.set({ [area]: id });
  }

  setTall(id: string, tall: boolean): void {
    this.set({ tall: { ...this.state.tall, [id]: tall } });
  }

  resize(group: string, sizes: Record<string, number>): void {
    this.set({ sizes: { ...this.state.sizes, [group]: sizes } });
  }

  reset(): void {
    this.set({ ...STANDARD, generation: this.state.generation + 1 });
  }

  openDialog(dialog: CommandId, proposal?: BranchProposal): void {
    this.set({ dialog, proposal });
  }

  closeDialog(): void {
    this.set({ dialog: null });
  }
}
