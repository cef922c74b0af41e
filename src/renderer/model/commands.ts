import type { CommandId } from '../../protocol/commands.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import { Slice } from './slice.ts';

interface CommandsState {
  /** What each user command does at present. One with no handler is greyed out. */
  readonly handlers: Readonly<Partial<Record<CommandId, () => unknown>>>;
  /** The toggles that are on. */
  readonly ticked: readonly CommandId[];
  /** Files that the user opened or dropped wait here until the panel that reads their kind is mounted. */
  readonly inbox: readonly FileGrant[];
}

/** Takes what the user asks for from menus, keys and the desktop to whoever handles it. */
export class CommandsSlice extends Slice<CommandsState> {
  protected current: CommandsState = { handlers: {}, ticked: [], inbox: [] };
  /** Oldest first. Two panels in sight may handle one command, and the later has it until it goes. */
  #offers: readonly (readonly [CommandId, () => unknown])[] = [];

  /** Returns the way to stop handling it. */
  handle(id: CommandId, handler: () => unknown): () => void {
    const offer = [id, handler] as const;
    const keep = (offers: readonly (typeof offer)[]): void => {
      this.#offers = offers;
      this.set({ handlers: Object.fromEntries(offers) });
    };
    keep([...this.#offers, offer]);
    return () => keep(this.#offers.filter((other) => other !== offer));
  }

  tick(id: CommandId, on: boolean): void {
    const others = this.state.ticked.filter((other) => other !== id);
    this.set({ ticked: on ? [...others, id] : others });
  }

  /** Runs a command if it is enabled. A failure is shown as a toast. */
  async run(id: CommandId): Promise<void> {
    const handler = this.state.handlers[id];
    if (handler) await this.workbench.attempt(handler);
  }

  deliverFile(file: FileGrant): void {
    this.set({ inbox: [...this.state.inbox, file] });
  }

  takeFile(file: FileGrant): void {
    this.set({ inbox: this.state.inbox.filter((other) => other !== file) });
  }
}
