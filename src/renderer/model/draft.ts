import type { Problem } from '../../core/errors.ts';
import { withValue } from '../../core/jsonc-edit.ts';
import type { JsonPath } from '../../core/jsonc.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import { DraftFile, type Draft, type DraftCheck } from '../../protocol/session.ts';
import type { Holder, OpenFile } from './files.ts';
import { latestOnly, oneByOne } from './order.ts';
import { isSameText, joinFile, mergeOverrides, NO_OVERRIDES, splitFile } from './scenario-file.ts';
import { Slice } from './slice.ts';

const CHECK_INTERVAL_MS = 150;
const MAX_RUN_IDS = 500;

export const EMPTY_DRAFT: Draft = {
  scenarioText: '{\n  "name": "Untitled",\n  "durationS": 20\n}\n',
  overridesText: NO_OVERRIDES,
  scenarioFile: null,
  vehicleFile: null,
  fromRun: null,
};

/** A draft with its history, which is all that is needed to bring it back. */
export interface KeptDraft {
  readonly draft: Draft;
  /** The draft as it was loaded, or last ran. */
  readonly base: Draft;
  /** The runs that were made from it, or that it is a copy of. No other run is anything to compare it with. */
  readonly runIds: readonly string[];
}

interface DraftState extends KeptDraft {
  /** The service's verdict, which follows an edit by a moment. */
  readonly check: DraftCheck | null;
  /** The problem whose line an editor should go to next. It waits here, since that editor may not be loaded yet. */
  readonly sought: Problem | null;
  /** The editors show the active run's text, which cannot be edited, and the draft waits behind it. */
  readonly showsRun: boolean;
}

/** The text in the editors, which the next run starts from, and its files. Opening a run never changes it. */
export class DraftSlice extends Slice<DraftState> {
  protected current: DraftState = { ...fresh(EMPTY_DRAFT), check: null, sought: null, showsRun: false };
  readonly #enqueueCheck = latestOnly(CHECK_INTERVAL_MS);
  /** A scenario and a polaris.json may be dropped together, and each is opened into what the other left. */
  readonly #inTurn = oneByOne();
  /** Rises when another draft takes this one's place, which an answer that comes later must leave alone. */
  #loads = 0;

  override connect(): void {
    this.subscribe((now, before) => {
      if (now.draft === before.draft) return;
      this.recheck();
      const kept = filesOf(now.draft);
      for (const token of filesOf(before.draft)) if (!kept.includes(token)) this.workbench.files.close(token);
    });
  }

  /** Whether a run came from this draft, or branched from one that did. */
  owns(runId: string | null | undefined): boolean {
    if (!runId) return false;
    return this.state.runIds.includes(runId) || this.owns(this.workbench.library.run(runId)?.parent?.id);
  }

  /** Whether it has edits that are in no file. Without a file, those that are in no run. */
  get isModified(): boolean {
    const { draft, base } = this.state;
    const { files } = this.workbench;
    if (filesOf(draft).some((token) => files.isModified(token))) return true;
    return (
      !draft.scenarioFile &&
      !isSameText(draft, draft.overridesFile ? { ...draft, scenarioText: base.scenarioText } : base)
    );
  }

  /** Its file's name, or else the scenario's. */
  get name(): string {
    const { draft, check } = this.state;
    return this.workbench.files.file(draft.scenarioFile)?.name ?? check?.scenario?.name ?? 'Untitled';
  }

  recheck(): void {
    const check = async (): Promise<void> => {
      const { draft } = this.state;
      const verdict = await this.workbench.call('draft.check', { draft });
      if (this.state.draft === draft) this.set({ check: verdict });
    };
    this.#enqueueCheck(() => this.workbench.attempt(check));
  }

  edit(changes: Partial<Draft>): void {
    this.set({ draft: { ...this.state.draft, ...changes }, showsRun: false });
  }

  /** Sets one key of the scenario, such as `['link', 'delayMs']`, and keeps the rest as written. Undefined removes it. */
  editScenario(path: JsonPath, value: unknown): void {
    this.edit({ scenarioText: withValue(this.state.draft.scenarioText, path, value) });
  }

  /** Sets one vehicle override, by its dotted key. Undefined removes it. */
  editOverride(key: string, value: number | undefined): void {
    this.edit({ overridesText: withValue(this.state.draft.overridesText, [key], value) });
  }

  /** Call it as the draft, or `text`, is sent to run. It returns the way to note the run, once that has begun. */
  expectRun(text = this.state.draft): (runId: string) => void {
    const loads = this.#loads;
    return (runId) => {
      if (loads === this.#loads) this.set({ base: text, runIds: [...this.state.runIds, runId].slice(-MAX_RUN_IDS) });
    };
  }

  /** Puts another draft in the editors. Unsaved edits to the one before can be brought back. */
  load(draft: Draft, runIds: readonly string[] = []): void {
    this.#replacing(() => this.restore({ ...fresh(draft), runIds }));
  }

  restore({ draft, base, runIds }: KeptDraft, files: readonly OpenFile[] = []): void {
    this.#loads++;
    this.set({ draft, base, runIds, showsRun: false });
    this.workbench.files.adopt(files);
  }

  /** An opened polaris.json or overrides file stays from one scenario to the next, until the user puts it away. */
  loadOverOpenFiles(draft: Draft): void {
    const { vehicleFile, overridesFile, overridesText } = this.state.draft;
    this.load({
      ...draft,
      ...(vehicleFile && { vehicleFile }),
      ...(overridesFile && { overridesFile, overridesText }),
    });
  }

  /** Makes the draft a copy of a run's text. */
  loadOfRun(runId: string): Promise<void> {
    return this.#inTurn(async () => this.load(await this.workbench.call('draft.ofRun', { runId }), [runId]));
  }

  /** Gives the draft the text of one of its runs, as an edit. It keeps its files. */
  revertTo(runId: string): Promise<void> {
    return this.#inTurn(async () => {
      const { scenarioText, overridesText } = await this.workbench.call('draft.ofRun', { runId });
      // An opened polaris.json is no part of the text, though the run names it.
      const text = this.state.draft.vehicleFile
        ? withValue(scenarioText, ['vehicle', 'file'], undefined)
        : scenarioText;
      this.#replacing(() => this.edit({ scenarioText: text, overridesText }));
    });
  }

  /** A scenario replaces the draft, a polaris.json becomes its base values, and overrides fill their editor. */
  openFile({ token }: Pick<FileGrant, 'token'>): Promise<void> {
    return this.#inTurn(async () => {
      const { workbench } = this;
      const opened = await workbench.call('draft.open', { file: token, into: this.state.draft });
      const file = await workbench.files.read(token);
      if (opened.vehicleFile === token) this.edit({ vehicleFile: token });
      else if (opened.overridesFile === token) this.#openOverrides(file);
      else this.#openScenario(file, opened.vehicleFile);
      workbench.files.adopt([file]);
      workbench.layout.showPanel(opened.scenarioFile === token ? 'scenario' : 'overrides');
    });
  }

  /** The Overrides editor goes back to the scenario's own. */
  closeOverridesFile(): void {
    this.#replacing(() => this.edit({ ...splitFile(this.state.draft.scenarioText), overridesFile: undefined }));
  }

  /** Saves the scenario, with its overrides unless they have a file. It asks for a file if it has none. */
  async save(): Promise<void> {
    const { scenarioFile } = this.state.draft;
    const { files } = this.workbench;
    if (!scenarioFile || !files.file(scenarioFile)?.path) return this.saveAs();
    // Throws if the overrides have no place in the scenario.
    this.#fileText();
    await files.save(scenarioFile);
    if (!files.isModified(scenarioFile)) this.#showAsSaved();
  }

  async saveAs(): Promise<void> {
    const { files } = this.workbench;
    const [{ draft }, loads] = [this.state, this.#loads];
    const name = files.file(draft.scenarioFile)?.name ?? `${this.name}.jsonc`;
    const file = await files.saveAs('scenario', name, this.#fileText(), draft.scenarioFile ?? undefined);
    if (!file || loads !== this.#loads) return;
    // A file must stand by itself, so what it names is no longer taken from the run that it was copied from.
    this.edit({ scenarioFile: file.token, fromRun: null });
    files.adopt([file]);
    if (!files.isModified(file.token)) this.#showAsSaved();
    this.workbench.toast(`Saved ${file.name}.`, { tone: 'good' });
  }

  /** How one of the draft's files is edited. Undefined for any other. */
  holderOf({ token, saved }: OpenFile): Holder | undefined {
    const { draft } = this.state;
    if (token === draft.vehicleFile) return { text: saved, reload: () => this.edit({}) };
    if (token === draft.overridesFile) {
      return { text: draft.overridesText, reload: (overridesText) => this.edit({ overridesText }) };
    }
    if (token !== draft.scenarioFile) return undefined;
    const reload = (onDisk: string): void => this.#reloadScenario(saved, onDisk);
    try {
      return { text: !draft.overridesFile && isSameText(draft, splitFile(saved)) ? saved : this.#fileText(), reload };
    } catch {
      return { text: draft.scenarioText + draft.overridesText, reload };
    }
  }

  showRun(showsRun: boolean): void {
    this.set({ showsRun });
  }

  showProblem(problem: Problem): void {
    this.workbench.layout.showPanel(problem.file === DraftFile.overrides ? 'overrides' : 'scenario');
    this.set({ sought: problem, showsRun: false });
  }

  problemShown(): void {
    this.set({ sought: null });
  }

  #fileText(): string {
    const { draft } = this.state;
    return draft.overridesFile ? draft.scenarioText : joinFile(draft);
  }

  /** Overrides that were typed into the scenario move to their editor, as they would on opening the file. */
  #showAsSaved(): void {
    const { draft } = this.state;
    const saved = this.workbench.files.file(draft.scenarioFile)?.saved;
    if (saved === undefined || draft.overridesFile) return;
    if (!isSameText(draft, splitFile(saved))) this.edit(splitFile(saved));
  }

  #openScenario({ token, saved }: OpenFile, vehicleFile: string | null): void {
    const { scenarioFile, overridesFile, overridesText } = this.state.draft;
    const open = scenarioFile === token && this.workbench.files.file(token);
    if (open) return this.#reloadScenario(open.saved, saved);
    const texts = overridesFile ? { scenarioText: saved, overridesText, overridesFile } : splitFile(saved);
    this.load({ ...texts, scenarioFile: token, vehicleFile, fromRun: null });
  }

  /** The overrides stay. Unsaved edits to the rest give way, and can be brought back. */
  #reloadScenario(saved: string, onDisk: string): void {
    const { draft } = this.state;
    const whole = (scenarioText: string): typeof draft => ({ ...draft, scenarioText });
    const [was, now] = [saved, onDisk].map(draft.overridesFile ? whole : splitFile);
    const overridesText = mergeOverrides(was.overridesText, draft.overridesText, now.overridesText);
    const reload = (): void => this.edit({ scenarioText: now.scenarioText, overridesText });
    if (draft.scenarioText === was.scenarioText) reload();
    else this.#replacing(reload);
  }

  /** The scenario's own overrides, as they were saved, go back into its text, and the file's win over them. */
  #openOverrides({ token, saved }: OpenFile): void {
    const { draft } = this.state;
    const own = splitFile(this.workbench.files.file(draft.scenarioFile)?.saved ?? '').overridesText;
    const scenarioText = draft.overridesFile ? draft.scenarioText : joinFile({ ...draft, overridesText: own });
    const open = (): void => this.edit({ scenarioText, overridesText: saved, overridesFile: token });
    if ([own, saved].includes(draft.overridesText)) open();
    else this.#replacing(open);
  }

  /** Does what may put unsaved edits out of the editors, and offers them back if it did. */
  #replacing(replace: () => void): void {
    const { files } = this.workbench;
    const [kept, name, wasModified] = [this.state, this.name, this.isModified];
    const open = filesOf(kept.draft).flatMap((token) => files.file(token) ?? []);
    replace();
    if (!wasModified || isSameText(kept.draft, this.state.draft)) return;
    const action = { label: 'Bring them back', run: () => this.#replacing(() => this.restore(kept, open)) };
    this.workbench.toast(`${name} had unsaved edits.`, { action, lasting: true });
  }
}

function fresh(draft: Draft): KeptDraft {
  return { draft, base: draft, runIds: [] };
}

export function filesOf({ scenarioFile, vehicleFile, overridesFile }: Draft): string[] {
  return [scenarioFile, vehicleFile, overridesFile].flatMap((token) => token ?? []);
}
