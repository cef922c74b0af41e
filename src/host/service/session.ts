import { InputError } from '../../core/errors.ts';
import type { SessionStatus } from '../../protocol/session.ts';
import { prepareBranch, prepareContinue, prepareRerun, prepareRun, type PreparedRun } from '../run/prepare.ts';
import { DraftLoader } from '../scenario/draft-loader.ts';
import { draftOfRun, finalScenario } from '../scenario/draft-of-run.ts';
import { checkDraft, editsOf, openInto } from '../scenario/draft.ts';
import { listExamples } from '../scenario/examples.ts';
import { SimulationSupervisor } from '../session/supervisor.ts';
import type { Feature, ServiceContext } from './feature.ts';

export function sessionFeature({ store, files, notify }: ServiceContext): Feature {
  const drafts = new DraftLoader(store, files);
  const supervisor = new SimulationSupervisor((status) => notify('session', status), {
    status: (status) => notify('bridge', status),
    reset: () => switchTo(prepareReset, true),
  });
  let switching: Promise<unknown> = Promise.resolve();

  /** Ends the present run and begins another. Input is checked first, so that a mistake leaves the present one alone. */
  function switchTo(prepare: () => PreparedRun | Promise<PreparedRun>, paused: boolean): Promise<SessionStatus> {
    const switched = switching.then(async () => {
      const before = supervisor.status;
      await supervisor.order({ kind: 'pause' });
      let prepared: PreparedRun;
      try {
        prepared = await prepare();
      } catch (error) {
        if (before.state === 'running') await supervisor.order({ kind: 'play' });
        throw error;
      }
      const { runId, step } = await supervisor.order({ kind: 'stop' });
      // A run that never took a step holds nothing.
      if (runId !== null && step === 0 && before.state !== 'ended') store.discard([runId]);
      return supervisor.begin(prepared, paused).catch((error: unknown) => {
        // So does one that could not begin, as when its port is taken.
        if (prepared.writer.run.lastStep() < 0) store.discard([prepared.writer.id]);
        throw error;
      });
    });
    switching = switched.catch(() => undefined);
    return switched;
  }

  function prepareReset(): PreparedRun {
    if (supervisor.status.runId === null) throw new InputError('There is no run to reset. Run a scenario first.');
    const run = store.run(supervisor.status.runId);
    const setup = { ...run.setup(), scenario: finalScenario(run) };
    if (setup.scenario.controller.kind === 'log') return prepareRerun(store, run, { setup });
    const { scenarioText, overridesText } = draftOfRun(store, run);
    return prepareRun(store, { setup, tape: null, source: { scenarioText, overridesText } });
  }

  return {
    handlers: {
      'draft.examples': listExamples,
      'draft.open': ({ file, into }) => openInto(into, files.toRead(file)),
      'draft.ofRun': ({ runId }) => draftOfRun(store, store.run(runId)),
      'draft.check': ({ draft }) => checkDraft(drafts, draft),

      'session.status': () => supervisor.status,
      'session.start': ({ draft, paused }) =>
        switchTo(async () => {
          const { scenarioText, overridesText } = draft;
          return prepareRun(store, { ...(await drafts.load(draft)), source: { scenarioText, overridesText } });
        }, paused),
      'session.branch': ({ draft, settings, paused, ...branch }) =>
        switchTo(async () => {
          const edits = draft ? await editsOf(drafts, draft, store.run(branch.runId)) : {};
          return prepareBranch(store, { ...branch, settings: { ...edits, ...settings } });
        }, paused),
      'session.continue': ({ runId, paused }) => switchTo(() => prepareContinue(store, runId), paused),
      'session.reset': () => switchTo(prepareReset, true),

      'session.play': () => supervisor.order({ kind: 'play' }),
      'session.pause': () => supervisor.order({ kind: 'pause' }),
      'session.stop': () => supervisor.order({ kind: 'stop' }),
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
