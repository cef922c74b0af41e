import { InputError } from '../../core/errors.ts';
import { sourceOf } from '../../core/scenario/traits.ts';
import { prepareBranch, prepareContinue, prepareRerun, prepareRun, type PreparedRun } from '../run/prepare.ts';
import { DraftLoader } from '../scenario/draft-loader.ts';
import { amendmentsOf, draftOfRun, finalScenario } from '../scenario/draft-of-run.ts';
import { checkDraft, openInto } from '../scenario/draft.ts';
import { listExamples } from '../scenario/examples.ts';
import { SimulationSupervisor } from '../run/thread/supervisor.ts';
import type { Feature, ServiceContext } from './feature.ts';

export function sessionFeature({ store, files, trust, notify }: ServiceContext): Feature {
  const drafts = new DraftLoader(store, files);
  const supervisor: SimulationSupervisor = new SimulationSupervisor(store, {
    status: (status) => notify('session', status),
    bridge: (status) => notify('bridge', status),
    reset: () => supervisor.switchTo(prepareReset, true),
  });

  async function prepareReset(): Promise<PreparedRun> {
    if (supervisor.status.runId === null) throw new InputError('There is no run to reset. Run a scenario first.');
    const run = store.run(supervisor.status.runId);
    const setup = { ...run.setup(), scenario: finalScenario(run) };
    await trust.permit({ setup });
    if (sourceOf(setup.scenario).fromLog) return prepareRerun(store, run, { setup });
    const { scenarioText, overridesText } = draftOfRun(run);
    return prepareRun(store, { setup, tape: null, source: { scenarioText, overridesText } });
  }

  return {
    handlers: {
      'draft.examples': listExamples,
      'draft.open': ({ file, into }) => openInto(into, files.toRead(file)),
      'draft.ofRun': ({ runId }) => draftOfRun(store.run(runId)),
      'draft.amendments': ({ runId }) => amendmentsOf(store.run(runId)),
      'draft.check': ({ draft }) => checkDraft(drafts, draft),

      'session.status': () => supervisor.status,
      'session.start': ({ draft, settings, paused }) =>
        supervisor.switchTo(async () => {
          const { scenarioText, overridesText } = draft;
          return prepareRun(store, {
            ...(await trust.permit(await drafts.load(draft, settings))),
            source: { scenarioText, overridesText },
          });
        }, paused),
      'session.branch': ({ paused, ...branch }) =>
        supervisor.switchTo(async () => {
          if (!branch.sameArrivals) await trust.permitSaved(store.run(branch.runId), branch.settings);
          return prepareBranch(store, branch);
        }, paused),
      'session.continue': ({ runId, paused }) =>
        supervisor.switchTo(async () => {
          await trust.permitSaved(store.run(runId));
          return prepareContinue(store, runId);
        }, paused),
      'session.reset': () => supervisor.switchTo(prepareReset, true),

      'session.play': () => supervisor.order({ kind: 'play' }),
      'session.pause': () => supervisor.order({ kind: 'pause' }),
      'session.stop': () => supervisor.order({ kind: 'stop' }),
      'session.keepWaiting': () => supervisor.order({ kind: 'keep-waiting' }),
      'session.step': (how) => supervisor.order({ kind: 'step', ...how }),
      'session.speed': ({ speed }) => supervisor.order({ kind: 'speed', speed }),
      'session.breakpoints': ({ conditions }) => supervisor.order({ kind: 'breakpoints', conditions }),
      'session.inject': (fault) => supervisor.order({ kind: 'inject', ...fault }),
      'session.drive': (driver) => supervisor.order({ kind: 'drive', driver }),

      'bridge.status': () => supervisor.bridge,
      'bridge.enable': async ({ enabled }) => void (await supervisor.order({ kind: 'enable', enabled })),
      'bridge.close': async () => void (await supervisor.order({ kind: 'disconnect' })),
    },
    suspend: () => void supervisor.order({ kind: 'suspend' }).catch(console.error),
    close: () => supervisor.close(),
  };
}
