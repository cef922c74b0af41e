/** A whole hunt, on worker threads. Its outcomes are saved as they come, so that it can be resumed. */
import { availableParallelism } from 'node:os';
import { Tinypool } from 'tinypool';
import { criterionOf } from '../../../core/analysis/criterion.ts';
import {
  approachesOf,
  approachOf,
  outcomeOf,
  type Evaluate,
  type Outcome,
  type Trial,
} from '../../../core/analysis/hunt/outcome.ts';
import { search, type Found } from '../../../core/analysis/hunt/search.ts';
import { describeFailure, describeFaults, describeShrinking } from '../../../core/analysis/hunt/sentence.ts';
import { shrink, type Shrunk } from '../../../core/analysis/hunt/shrink.ts';
import { fieldFaults, parseRanges, Space } from '../../../core/analysis/hunt/space.ts';
import { WHOLE, type Shard } from '../../../core/analysis/sweep-plan.ts';
import { describeProblem, InputError } from '../../../core/errors.ts';
import { whole } from '../../../core/numbers.ts';
import { modelVersionOf } from '../../../core/run/setup.ts';
import { noEffectWarnings, unknownParams } from '../../../core/scenario/no-effect.ts';
import { sourceOf } from '../../../core/scenario/traits.ts';
import { listed, plural } from '../../../core/wording.ts';
import type { Finding, HuntChoices, HuntResult, HuntTrial } from '../../../protocol/hunt.ts';
import type { Progress } from '../../run/progress.ts';
import { digest, fromText, toText } from '../../store/serialize.ts';
import type { Store } from '../../store/store.ts';
import { threadUrl } from '../../threads.ts';
import { checkAmendable, sweepIdOf, type Base } from '../sweep/sweep.ts';
import { STUDY_LIMITS } from '../worker-limits.ts';
import { heldTo } from './hand-back.ts';
import type { Trials } from './trials.ts';

/** Bounds beyond these are named by the first trial that broke them, and not shrunk. */
const MAX_FINDINGS = 5;

export interface HuntOptions extends Progress {
  readonly workers?: number;
  readonly shard?: Shard;
  onTrials?(trials: readonly HuntTrial[]): void;
}

type Survey = ReturnType<Trials['survey']>;

export class Hunt {
  /** Its `expect` is what every run is held to. */
  readonly base: Base;
  readonly space: Space;
  readonly id: string;
  readonly #choices: HuntChoices;
  readonly #criterion: string;

  constructor(given: Base, choices: HuntChoices) {
    const { text, note } = criterionOf(given.setup.scenario, choices.criterion);
    this.base = heldTo(given, choices.criterion);
    const { scenario, parameters } = this.base.setup;
    const ranges =
      choices.vary.length > 0 ? parseRanges(choices.vary) : fieldFaults(scenario, parameters, choices.severity);
    checkAmendable(ranges.map(({ key }) => key));
    this.space = new Space(scenario, parameters, ranges);
    this.#choices = choices;
    this.#criterion = note ? `${text} ${note}` : text;
    const contents = sweepIdOf({
      name: '',
      modelVersion: modelVersionOf(this.base.setup),
      axes: [],
      bases: [this.base],
    });
    this.id = digest([contents, ranges, choices.runs, choices.seed]);
  }

  /** Null if it was aborted. */
  async run(store: Store, options: HuntOptions = {}): Promise<HuntResult | null> {
    const { workers = availableParallelism(), shard = WHOLE, signal } = options;
    const filename = threadUrl(import.meta.url, 'trial').href;
    const pool = new Tinypool({
      filename,
      minThreads: 0,
      maxThreads: workers,
      workerData: this.base,
      resourceLimits: STUDY_LIMITS,
    });
    const cutShort = new Promise<null>((resolve) => signal?.addEventListener('abort', () => resolve(null)));
    try {
      return await Promise.race([this.#hunt(store, pool, { ...options, shard }), cutShort]);
    } finally {
      pool.cancelPendingTasks();
      await pool.destroy();
    }
  }

  async #hunt(
    store: Store,
    pool: Tinypool,
    { shard, signal, onProgress, onTrials }: HuntOptions & { shard: Shard },
  ): Promise<HuntResult> {
    const { space } = this;
    const survey = await this.#survey(pool);
    const clean = outcomeOf(survey.summary, space.scenario.expect);
    const runs = Math.ceil(this.#choices.runs / shard.count);
    // Another build may give other outcomes, so it starts afresh.
    const name = digest([this.id, shard, survey.summary.stateHash]);
    let [count, shrinking] = [0, false];

    const evaluate: Evaluate = async (points) => {
      const first = count;
      count += points.length;
      const trials = await Promise.all(
        points.map(async (point): Promise<Trial> => {
          const settings = space.settingsOf(point);
          const saved = store.db.value<string>(
            'SELECT outcome FROM hunt_trials WHERE hunt = ? AND trial = ?',
            name,
            digest(settings),
          );
          if (saved) return { ...fromText<Outcome>(saved), point };
          const outcome: Outcome = await pool.run(settings, { name: 'run' });
          signal?.throwIfAborted();
          store.db.transaction(() =>
            store.db.run(
              'INSERT OR REPLACE INTO hunt_trials VALUES (?, ?, ?)',
              name,
              digest(settings),
              toText(outcome),
            ),
          );
          return { ...outcome, point };
        }),
      );
      onProgress?.(count, Math.max(runs, count + 1));
      onTrials?.(
        trials.map((trial, i) => ({
          index: first + i,
          shrinking,
          varied: space.settingsOf(trial.point),
          approach: approachOf(trial, clean),
          failure: trial.failures[0]?.text ?? null,
        })),
      );
      return trials;
    };

    const found = await search(
      { space, clean, moments: survey.moments, runs, seed: this.#choices.seed, shard },
      evaluate,
    );
    shrinking = true;
    const findings = await this.#findings(found, survey, evaluate);
    store.db.transaction(() => store.db.run('DELETE FROM hunt_trials WHERE hunt = ?', name));
    const nearest = { varied: space.settingsOf(found.nearest.point), text: this.#describeMiss(found, survey, clean) };
    const { varied, text } = findings[0] ?? nearest;
    const ranges = space.dimensions.map(({ key, low, high }) => ({ key, low, high }));
    const keys = ranges.map(({ key }) => key);
    const warnings = [...noEffectWarnings(space.scenario, keys), ...unknownParams(space.scenario, keys)].map(
      describeProblem,
    );
    return {
      hunt: this.id,
      found: findings.length > 0,
      runs: found.runs,
      shrinkRuns: count - found.runs,
      approach: approachOf(found.nearest, clean),
      varied,
      text,
      findings,
      ranges,
      criterion: this.#criterion,
      warnings,
    };
  }

  async #survey(pool: Tinypool): Promise<Survey> {
    const { scenario } = this.space;
    const once = (): Promise<Survey> => pool.run(null, { name: 'survey' });
    const [survey, again = survey] = await Promise.all(sourceOf(scenario).program ? [once(), once()] : [once()]);
    const [failure] = outcomeOf(survey.summary, scenario.expect).failures;
    if (failure)
      throw new InputError(
        `The scenario fails with no faults, so there is nothing to hunt. ${failure.text} Mend that first.`,
      );
    if (again.summary.stateHash !== survey.summary.stateHash) {
      throw new InputError(
        'The controller does not repeat itself: two runs with no faults ended differently, so no failure could be handed back. Seed its random numbers from the seed that it is given, and have it read no clock.',
      );
    }
    return survey;
  }

  /** The first is as mild as it can be while the run fails at all. Each other is while its own bound still breaks. */
  async #findings({ broken }: Found, { summary, moments }: Survey, evaluate: Evaluate): Promise<Finding[]> {
    const { space } = this;
    const findingOf = (trial: Shrunk, key = trial.failures[0].key): Finding => {
      const { point, failures } = trial;
      const failure = failures.find((each) => each.key === key)!;
      const text = describeFailure(describeFaults(space, point, moments), failure, summary);
      const note = describeShrinking(space, trial);
      return { key, varied: space.settingsOf(point), text, ...(note && { note }), harshness: space.harshness(point) };
    };
    const byHarshness = [...broken].sort(([, a], [, b]) => space.harshness(a.point) - space.harshness(b.point));
    const shrunk: [string, Shrunk][] = [];
    for (const [key, trial] of byHarshness) {
      const breaks = ({ failures }: Trial): boolean => failures.some((each) => each.key === key);
      shrunk.push([
        key,
        shrunk.length < MAX_FINDINGS ? await shrink(space, trial, evaluate, breaks) : { ...trial, settled: false },
      ]);
    }
    if (shrunk.length === 0) return [];
    shrunk.sort(([, a], [, b]) => space.harshness(a.point) - space.harshness(b.point));
    const mildest = await shrink(space, shrunk[0][1], evaluate, ({ failures }) => failures.length > 0);
    const brokenByIt = mildest.failures.map(({ key }) => key);
    const others = shrunk.filter(([key]) => key !== brokenByIt[0]);
    return [
      findingOf(mildest),
      ...others.map(([key, trial]) => findingOf(brokenByIt.includes(key) ? mildest : trial, key)),
    ];
  }

  #describeMiss({ nearest, runs }: Found, { moments }: Survey, clean: Outcome): string {
    const approach = approachOf(nearest, clean);
    const [[key]] = approachesOf(nearest, clean);
    const faults = listed(describeFaults(this.space, nearest.point, moments))
      .replaceAll(',,', ',')
      .replace(/,$/, '');
    const miss =
      approach > 0
        ? `The nearest miss took ${key} ${whole(Math.floor(100 * approach))}% of the way to its bound, with ${faults}.`
        : 'None came nearer to a bound than the clean run.';
    return `No failure was found in ${plural(runs, 'run')}, which does not prove that there is none. ${miss}`;
  }
}
