/** The window's comparisons and sweeps, which share one set of worker threads. */
import { parseAxis, parseInterval, variantsOf, WHOLE } from '../../core/analysis/sweep-plan.ts';
import { describeProblem } from '../../core/errors.ts';
import { Background } from './background.ts';
import { acceptBaseline } from '../studies/compare/baselines.ts';
import { inputHistory, inputsText } from '../studies/compare/inputs.ts';
import { savedTolerances, saveTolerances } from '../studies/compare/tolerances.ts';
import { DraftLoader } from '../scenario/draft-loader.ts';
import { runVariants } from '../studies/sweep/pool.ts';
import { findSweep, listSweeps, saveSweep, type SavedSweep } from '../studies/sweep/saved-sweeps.ts';
import { importShard } from '../studies/sweep/shard-file.ts';
import { amended, idleAxes, named, planSweep } from '../studies/sweep/sweep.ts';
import type { Feature, Handlers, ServiceContext } from './feature.ts';
import { huntHandlers } from './hunt.ts';

export function compareFeature(context: ServiceContext): Feature {
  const background = new Background(context);
  return {
    handlers: {
      ...compareHandlers(context, background),
      ...sweepHandlers(context, background),
      ...huntHandlers(context, background),
      'fit.run': ({ runId, ...request }) =>
        background.task('fit', async (progress) => {
          const { fitRun } = await import('../studies/fit/fit-run.ts');
          const onError = (share: number): void => context.notify('fit-error', share);
          return fitRun(context.store.run(runId), request, { ...progress, onError });
        }),
      'library.finish': async ({ runId }) => {
        await context.trust.permitSaved(context.store.run(runId));
        return background.task('finish', (progress) => background.job('finishRun', runId, progress));
      },
      'task.cancel': ({ task }) => background.cancel(task),
    },
    close: () => background.close(),
  };
}

function compareHandlers({ store, files, trust }: ServiceContext, background: Background): Handlers {
  return {
    'compare.runs': (request) => background.job('compareSaved', request),
    'compare.inputs': ({ runId }) => inputsText(inputHistory(store.run(runId))),
    'compare.trace': (request) => background.job('traceSaved', request),
    'compare.violation': (request) => background.job('violationInSaved', request),
    'compare.report': ({ file, ...request }) =>
      background.job('report', { ...request, path: files.toWrite(file).path }),
    'compare.tolerances': () => savedTolerances(store),
    'compare.saveTolerances': ({ tolerances }) => saveTolerances(store, tolerances),
    'compare.whatIf': (request) =>
      background.task('what-if', (progress) => background.job('tryPolicies', request, progress)),
    'baselines.check': async ({ vehicleFile: token }) => {
      for (const { id, pinned } of store.list()) if (pinned) await trust.permitSaved(store.run(id));
      const vehicleFile = token === null ? undefined : files.toRead(token).path;
      const request = { runIds: [], vehicleFile, tolerances: savedTolerances(store) };
      return background.task('baselines', (progress) => background.job('checkBaselines', request, progress));
    },
    'baselines.accept': ({ baselineId, rerunId }) => acceptBaseline(store, baselineId, rerunId),
  };
}

function sweepHandlers({ store, files, trust }: ServiceContext, background: Background): Handlers {
  const drafts = new DraftLoader(store, files);
  async function permitted(sweepId: string): Promise<SavedSweep> {
    const sweep = findSweep(store, sweepId);
    for (const base of sweep.load().bases) if (typeof base === 'object') await trust.permit(base);
    return sweep;
  }
  return {
    'sweep.list': () => listSweeps(store),
    'sweep.create': async ({ draft, vary, seeds, name }) => {
      const plan = await planSweep((settings) => drafts.load(draft, settings), vary.map(parseAxis), seeds);
      const sweep = saveSweep(store, plan);
      if (name !== undefined) sweep.rename(name);
      return { ...sweep.info(), warnings: idleAxes(plan).map(describeProblem) };
    },
    'sweep.run': async ({ sweepId, again }) => {
      const sweep = await permitted(sweepId);
      const variants = variantsOf(sweep.plan.axes, WHOLE);
      const { remark } = await background.task('sweep', (progress) =>
        runVariants(sweep, variants, { ...progress, again }),
      );
      return { ...sweep.info(), remark };
    },
    'sweep.rows': (request) => background.job('sweepRows', request),
    'sweep.rename': ({ sweepId, name }) => findSweep(store, sweepId).rename(name),
    'sweep.open': (request) => permitted(request.sweepId).then(() => background.job('openVariant', request)),
    'sweep.csv': ({ sweepId, file }) => background.job('sweepCsv', { sweepId, path: files.toWrite(file).path }),
    'sweep.delete': ({ sweepId }) => findSweep(store, sweepId).delete(),
    'sweep.import': ({ file }) => importShard(() => store, files.toRead(file).path).info(),
    'margin.find': async ({ draft, vary, ...choices }) => {
      const search = { ...parseInterval(vary), ...choices, base: await trust.permit(await drafts.load(draft)) };
      return background.task('margin', (progress) => background.job('findMargin', search, progress));
    },
    'margin.open': async ({ draft, key, value, seed, expect }) => {
      const varied = { [key]: value, ...(seed !== undefined && { seed }) };
      return background.job(
        'saveInFull',
        named(amended(await trust.permit(await drafts.load(draft)), { ...varied, ...(expect && { expect }) }), varied),
      );
    },
  };
}
