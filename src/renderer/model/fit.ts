import { PARAMETER_SETS } from '../../core/analysis/fit/unknowns.ts';
import { parseSetting } from '../../core/scenario/settings.ts';
import type { ParametersOf } from '../../protocol/api.ts';
import type { FitOfRun } from '../../protocol/fit.ts';
import { Slice } from './slice.ts';

export interface FitChoices {
  /** Keys of polaris.json. */
  readonly keys: readonly string[];
  /** KEY=VALUE settings, with spaces between. */
  readonly known: string;
}

export interface FitState extends FitChoices {
  /** The error after each step of the latest fit, as a share of the first. */
  readonly errors: readonly number[];
  /** With what it was found for, so that it is never shown under anything else. */
  readonly result: (FitOfRun & { readonly runId: string; readonly choices: FitChoices }) | null;
}

function settingsIn(known: string): [string, unknown][] {
  return known.split(/\s+/).filter(Boolean).map(parseSetting);
}

export class FitSlice extends Slice<FitState> {
  protected current: FitState = { keys: PARAMETER_SETS.steering, known: '', errors: [], result: null };

  override connect(): void {
    this.remember('fit', ['keys', 'known']);
    this.workbench.platform.service.on('fit-error', (share) => this.set({ errors: [...this.state.errors, share] }));
  }

  /** Whether the choices have changed since the result was found. */
  get isStale(): boolean {
    const { result, keys, known } = this.state;
    return result !== null && JSON.stringify(result.choices) !== JSON.stringify({ keys, known });
  }

  /** What the latest fit was told, if it was of this run. */
  knownOf(runId: string): [string, unknown][] {
    const { result } = this.state;
    return result?.runId === runId ? settingsIn(result.choices.known) : [];
  }

  setKnown(known: string): void {
    this.set({ known });
  }

  include(keys: readonly string[], included: boolean): void {
    const others = this.state.keys.filter((key) => !keys.includes(key));
    this.set({ keys: included ? [...others, ...keys] : others });
  }

  run(runId: string): Promise<void> {
    const { keys, known } = this.state;
    return this.workbench.tasks.run('fit', async () => {
      const settings = Object.fromEntries(settingsIn(known)) as ParametersOf<'fit.run'>['settings'];
      this.set({ errors: [], result: null });
      const fit = await this.workbench.call('fit.run', { runId, vary: [...keys], settings });
      this.set({ result: fit && { ...fit, runId, choices: { keys, known } } });
    });
  }

  /** Saves the fitted polaris.json, and makes it the vehicle of the scenario in the editors. */
  async saveAndUse(): Promise<void> {
    const { files, draft, launch, library, log } = this.workbench;
    const { runId } = this.state.result!;
    const file = await files.saveAs('vehicle', 'polaris.json', this.state.result!.file);
    if (!file) return;
    await draft.openFile(file);
    const { source, timing } = library.run(runId)?.summary ?? {};
    const action =
      source === 'log' && timing!.sent > 0
        ? { label: 'Replay the log', run: () => log.replay(runId, { from: 0 }) }
        : { label: 'Run', run: () => launch.runOrShowProblem() };
    this.workbench.toast(`The scenario now uses ${file.name}.`, { tone: 'good', action });
  }
}
