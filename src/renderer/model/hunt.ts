import { InputError } from '../../core/errors.ts';
import type { HuntResult, HuntTrial, Varied } from '../../protocol/hunt.ts';
import type { Draft } from '../../protocol/session.ts';
import { Slice } from './slice.ts';

/** What is typed in the Hunt view. */
export interface HuntForm {
  readonly ranges: readonly { readonly key: string; readonly low: string; readonly high: string }[];
  readonly severity: string;
  readonly runs: string;
  readonly criterion: string;
}

export interface HuntState extends HuntForm {
  /** What the trials and the result belong to. */
  readonly begun: { readonly draft: Draft; readonly form: HuntForm } | null;
  readonly trials: readonly HuntTrial[];
  readonly result: HuntResult | null;
}

const NOTHING = { begun: null, trials: [], result: null };

export class HuntSlice extends Slice<HuntState> {
  protected current: HuntState = { ranges: [], severity: '1', runs: '300', criterion: '', ...NOTHING };

  /** A hunt does not outlive the scenario that it was made on. */
  override connect(): void {
    const { draft, platform } = this.workbench;
    platform.service.on(
      'hunt-trials',
      (trials) => this.state.begun && this.set({ trials: [...this.state.trials, ...trials] }),
    );
    platform.service.on('file-changed', () => this.set(NOTHING));
    draft.subscribe((now, before) => JSON.stringify(now.draft) !== JSON.stringify(before.draft) && this.set(NOTHING));
  }

  /** Whether a hunt with what is in the form was cancelled, so that starting it goes on from there. */
  get canResume(): boolean {
    const { begun, trials, result } = this.state;
    return result === null && trials.length > 0 && JSON.stringify(begun?.form) === JSON.stringify(this.#form);
  }

  edit(form: Partial<HuntForm>): void {
    this.set(form);
  }

  start(): Promise<void> {
    const begun = { draft: this.workbench.draft.state.draft, form: this.#form };
    const { ranges, severity, runs, criterion } = begun.form;
    return this.workbench.tasks.run('hunt', async () => {
      if (!/^[1-9]\d{0,4}$/.test(runs.trim())) throw new InputError('Give the runs as a whole number, such as 300.');
      this.set({ ...NOTHING, begun });
      const vary = ranges.filter(({ key }) => key).map(({ key, low, high }) => `${key}=${low}..${high}`);
      const choices = { vary, severity: Number(severity), runs: Number(runs), criterion };
      const result = await this.workbench.call('hunt.run', { draft: begun.draft, choices });
      if (this.state.begun !== begun) throw new InputError('The scenario changed during the hunt. Hunt again.');
      this.set({ result });
      if (result?.found) await this.open(result.varied, result.text);
    });
  }

  /** Shows a trial at its worst step, with the clean run as its ghost. */
  async open(varied: Varied, failure?: string): Promise<void> {
    const { library, view } = this.workbench;
    const { draft, form } = this.state.begun!;
    const { runId, cleanId, step } = await this.workbench.call('hunt.open', {
      draft,
      criterion: form.criterion,
      varied,
      failure,
    });
    await library.refresh();
    view.openRun(runId, step);
    view.arrange({ runId, ghostId: cleanId });
  }

  /** Writes the scenario that fails by itself. */
  saveScenario(): Promise<void> {
    const { begun, result } = this.state;
    const request = {
      draft: begun!.draft,
      criterion: begun!.form.criterion,
      varied: result!.varied,
      description: result!.text,
    };
    return this.workbench.saveWith('scenario', 'regression.jsonc', ({ token }) =>
      this.workbench.call('hunt.save', { ...request, file: token }),
    );
  }

  get #form(): HuntForm {
    const { ranges, severity, runs, criterion } = this.state;
    return { ranges, severity, runs, criterion };
  }
}
