/** The text in the editors, which the next run starts from. */
import { create } from 'zustand';
import { withValue, type JsonPath } from '../../core/jsonc.ts';
import type { Draft, DraftCheck } from '../../protocol/session.ts';
import { call } from '../service/call.ts';
import { toast } from '../ui/toast.ts';
import { useView } from './view.ts';

export const EMPTY_DRAFT: Draft = {
  scenarioText: '{\n  "name": "Untitled",\n  "durationS": 20\n}\n',
  overridesText: '{\n}\n',
  scenarioFile: null,
  vehicleFile: null,
  fromRun: null,
};

export interface DraftState {
  readonly draft: Draft;
  /** The run that has this very text. Null once it is edited, so that opening a run leaves it alone. Empty at first. */
  readonly ranAs: string | null;
  /** It came from a file or an example and has not run yet, so the active run is nothing to compare it with. */
  readonly unrelated: boolean;
  /** A draft that had run when it was held. While the editors still have it, replacing it loses nothing. */
  readonly held: Draft | null;
  /** The service's verdict, which follows an edit by a moment. */
  readonly check: DraftCheck | null;
}

export const useDraft = create((): DraftState => ({
  draft: EMPTY_DRAFT,
  ranAs: '',
  unrelated: false,
  held: null,
  check: null,
}));

export function editDraft(changes: Partial<Draft>): void {
  useDraft.setState(({ draft }) => ({ draft: { ...draft, ...changes }, ranAs: null }));
}

/** Keeps the present text in the editors when another run is opened. */
export function holdDraft(): void {
  const { draft, ranAs } = useDraft.getState();
  if (ranAs !== null) useDraft.setState({ ranAs: null, held: draft });
}

/** Puts another draft in the editors. Text that was never run can be brought back. */
export function loadDraft(draft: Draft, ranAs: string | null = null): void {
  const replaced = useDraft.getState();
  useDraft.setState({ draft, ranAs, unrelated: ranAs === null });
  const neverRan = replaced.ranAs === null && replaced.draft !== replaced.held;
  if (neverRan && JSON.stringify(replaced.draft) !== JSON.stringify(draft)) {
    toast('The editors held text that was never run.', {
      action: { label: 'Bring it back', run: () => editDraft(replaced.draft) },
    });
  }
}

export async function loadDraftOfRun(runId: string): Promise<void> {
  loadDraft(await call('draft.ofRun', { runId }), runId);
}

/** Sets one key of the scenario, such as `['link', 'delayMs']`, and keeps the rest as written. Undefined removes it. */
export function editScenario(path: JsonPath, value: unknown): void {
  editDraft({ scenarioText: withValue(useDraft.getState().draft.scenarioText, path, value) });
}

/** Sets one vehicle override, by its dotted key. Undefined removes it. */
export function editOverride(key: string, value: number | undefined): void {
  editDraft({ overridesText: withValue(useDraft.getState().draft.overridesText, [key], value) });
}

/** Shows the active run's text, unless the editors hold something that was never run. */
export async function followActiveRun(): Promise<void> {
  const { runId } = useView.getState();
  const isDue = (): boolean => ![null, runId].includes(useDraft.getState().ranAs) && useView.getState().runId === runId;
  if (runId === null || !isDue()) return;
  const draft = await call('draft.ofRun', { runId });
  if (isDue()) loadDraft(draft, runId);
}
