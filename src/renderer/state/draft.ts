/** The text in the editors, which the next run starts from. */
import { create } from 'zustand';
import { withValue } from '../../core/jsonc-edit.ts';
import type { JsonPath } from '../../core/jsonc.ts';
import type { Draft, DraftCheck } from '../../protocol/session.ts';
import { call } from '../service/call.ts';
import { latestOnly } from '../service/latest.ts';
import { attempt, toast } from '../ui/toast.ts';
import { useView } from './view.ts';

const CHECK_INTERVAL_MS = 150;

export const EMPTY_DRAFT: Draft = {
  scenarioText: '{\n  "name": "Untitled",\n  "durationS": 20\n}\n',
  overridesText: '{\n}\n',
  scenarioFile: null,
  vehicleFile: null,
  fromRun: null,
};

interface DraftState {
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
  const neverRan = replaced.ranAs === null && ![replaced.held, EMPTY_DRAFT].includes(replaced.draft);
  if (neverRan && JSON.stringify(replaced.draft) !== JSON.stringify(draft)) {
    const bringBack = (): void => {
      loadDraft(replaced.draft);
      useDraft.setState({ unrelated: replaced.unrelated });
    };
    toast('The editors held text that was never run.', { action: { label: 'Bring it back', run: bringBack } });
  }
}

/** An opened polaris.json stays the base from one scenario to the next, until the user puts it away. */
export function withOpenVehicle(draft: Draft): Draft {
  const { vehicleFile } = useDraft.getState().draft;
  return vehicleFile === null ? draft : { ...draft, vehicleFile };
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

/** From now on the editors show the active run's text, unless they hold something that was never run. */
export function keepDraftFollowing(): void {
  useView.subscribe((now, before) => now.runId !== before.runId && void attempt(followActiveRun));
  void attempt(followActiveRun);
}

async function followActiveRun(): Promise<void> {
  const { runId } = useView.getState();
  const isDue = (): boolean => ![null, runId].includes(useDraft.getState().ranAs) && useView.getState().runId === runId;
  if (runId === null || !isDue()) return;
  const draft = await call('draft.ofRun', { runId });
  if (isDue()) loadDraft(draft, runId);
}

export function keepDraftChecked(): void {
  const enqueue = latestOnly(CHECK_INTERVAL_MS);
  const check = async (): Promise<void> => {
    const { draft: checked } = useDraft.getState();
    const verdict = await call('draft.check', { draft: checked });
    if (useDraft.getState().draft === checked) useDraft.setState({ check: verdict });
  };
  useDraft.subscribe((now, before) => now.draft !== before.draft && enqueue(() => attempt(check)));
  // The files that the draft names may have been edited in another program.
  addEventListener('focus', () => enqueue(() => attempt(check)));
}
