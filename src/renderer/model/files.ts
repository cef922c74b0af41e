import { z } from 'zod';
import type { FileKind } from '../../protocol/desktop.ts';
import { oneByOne } from './order.ts';
import { Slice } from './slice.ts';

export const openFile = z.object({
  token: z.string(),
  name: z.string(),
  path: z.string(),
  /** The text that the edits began from: the file's when it was last read or saved. */
  saved: z.string(),
  /** What the file holds now, which differs while a change by another program waits for the user. Null if it is gone. */
  onDisk: z.string().nullable(),
  /** The edited text. A file of the draft has none, since the draft holds it. */
  text: z.string().optional(),
});
export type OpenFile = Readonly<z.output<typeof openFile>>;

/** Where an open file's text is edited. */
export interface Holder {
  /** What saving would write. */
  readonly text: string;
  /** Takes what another program has written. */
  reload(onDisk: string): void;
}

interface FilesState {
  readonly files: readonly OpenFile[];
}

/** The text files that are open for editing. One that changes on disk is read again, unless it has unsaved edits. */
export class FilesSlice extends Slice<FilesState> {
  protected current: FilesState = { files: [] };
  /** A look at the disk never falls inside a save, so the window's own writing is not taken for another program's. */
  readonly #inTurn = oneByOne();

  override connect(): void {
    this.workbench.platform.service.on('file-changed', () => void this.workbench.attempt(() => this.refresh()));
  }

  file(token: string | null | undefined): OpenFile | undefined {
    return this.state.files.find((file) => file.token === token);
  }

  isModified(token: string | null | undefined): boolean {
    const file = this.file(token);
    return file !== undefined && this.#holderOf(file).text !== file.saved;
  }

  /** A file as it is on disk. It is not opened. */
  async read(token: string): Promise<OpenFile> {
    const { text, ...named } = await this.workbench.call('files.read', { file: token });
    return { token, ...named, saved: text ?? '', onDisk: text };
  }

  /** Opens a file that stands apart from the draft, such as a controller's source. One that is open keeps its edits. */
  async open(token: string): Promise<void> {
    const file = await this.read(token);
    if (!this.file(token)) this.adopt([{ ...file, text: file.saved }]);
  }

  /** Takes on files that were read before, and looks at whether they have changed since. */
  adopt(adopted: readonly OpenFile[]): void {
    if (adopted.length === 0) return;
    const others = this.state.files.filter((file) => !adopted.some(({ token }) => token === file.token));
    this.set({ files: [...others, ...adopted] });
    void this.workbench.attempt(() => this.refresh());
  }

  close(token: string): void {
    this.set({ files: this.state.files.filter((file) => file.token !== token) });
  }

  edit(token: string, text: string): void {
    this.#update(token, { text });
  }

  /** It refuses to write over a change by another program that the user has not ruled on. */
  save(token: string): Promise<void> {
    return this.#inTurn(async () => {
      const file = this.file(token);
      if (!file) return;
      const { text } = this.#holderOf(file);
      const onDisk = await this.workbench.call('files.save', { file: token, text, expected: file.saved });
      this.#update(token, onDisk === text ? { saved: text, onDisk } : { onDisk });
      if (onDisk === text) return;
      const action = { label: 'Overwrite', run: () => (this.keepEdits(token), this.save(token)) };
      this.workbench.toast(`${file.name} was not saved, since it has changed on disk.`, { tone: 'warning', action });
    });
  }

  /** Asks where to save a text, which may have been the file `from`. Gives the file for adopting, or null if cancelled. */
  async saveAs(kind: FileKind, name: string, text: string, from?: string): Promise<OpenFile | null> {
    const grant = await this.workbench.platform.desktop.saveAndOpenFile(kind, name);
    if (!grant) return null;
    const { token, path } = grant;
    await this.#inTurn(async () => {
      await this.workbench.call('files.save', { file: token, text, from });
      this.#update(token, { saved: text, onDisk: text });
    });
    return { token, name: grant.name, path, saved: text, onDisk: text };
  }

  /** Settles a change on disk in the disk's favour. */
  reload(token: string): void {
    const file = this.file(token);
    if (!file || file.onDisk === null) return;
    this.#holderOf(file).reload(file.onDisk);
    this.#update(token, { saved: file.onDisk });
  }

  /** Settles a change on disk in the editor's favour. The next save writes over it. */
  keepEdits(token: string): void {
    const file = this.file(token);
    if (file) this.#update(token, { saved: file.onDisk ?? file.saved });
  }

  /** Compares every open file with the disk, and has the service watch them. */
  refresh(): Promise<void> {
    return this.#inTurn(async () => {
      const tokens = this.state.files.map(({ token }) => token);
      if (tokens.length === 0) return;
      await this.workbench.call('files.watch', { files: tokens });
      for (const { token, onDisk } of await Promise.all(tokens.map((each) => this.read(each))))
        this.#saw(token, onDisk);
    });
  }

  #saw(token: string, onDisk: string | null): void {
    const file = this.file(token);
    if (!file || file.onDisk === onDisk) return;
    this.#update(token, { onDisk });
    if (onDisk === null) return this.workbench.toast(`${file.name} was moved or deleted.`, { tone: 'warning' });
    if (onDisk === file.saved) return;
    if (this.#holderOf(file).text === onDisk) return this.#update(token, { saved: onDisk });
    if (this.isModified(token)) {
      return this.workbench.toast(`${file.name} changed on disk, and has unsaved edits here.`, { tone: 'warning' });
    }
    this.reload(token);
    if (this.workbench.program.owns(token)) return;
    const action = { label: 'Run', run: () => this.workbench.commands.run('run.start') };
    this.workbench.toast(`${file.name} changed on disk, and was read again.`, { action });
  }

  #holderOf(file: OpenFile): Holder {
    const own = { text: file.text ?? file.saved, reload: (text: string) => this.edit(file.token, text) };
    return this.workbench.draft.holderOf(file) ?? own;
  }

  #update(token: string, changes: Partial<OpenFile>): void {
    this.set({ files: this.state.files.map((file) => (file.token === token ? { ...file, ...changes } : file)) });
  }
}
