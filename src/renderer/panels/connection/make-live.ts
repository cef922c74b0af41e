import { InputError } from '../../../core/errors.ts';
import { withValue } from '../../../core/jsonc-edit.ts';
import type { JsonPath } from '../../../core/jsonc.ts';
import { call, workbench } from '../../hooks/workbench.ts';

/** A live run has no natural length, so it gets a long one and is stopped by hand. */
const LIVE_DURATION_S = 3600;

/** Gives the draft an outside controller, at an address to join or a port to listen on. A failure leaves it as it was. */
export async function makeLive(
  { connect, port }: { connect?: string; port?: number },
  lockstep: boolean,
): Promise<void> {
  const { draft } = workbench.draft.state;
  const { scenario } = await call('draft.check', { draft });
  if (!scenario) throw new Error('The scenario has a mistake. Mend it in the editor first.');

  let { scenarioText } = draft;
  const set = (path: JsonPath, value: unknown): void => {
    scenarioText = withValue(scenarioText, path, value);
  };
  if (scenario.controller.kind !== 'bridge') {
    set(['controller'], { kind: 'bridge' });
    set(['durationS'], LIVE_DURATION_S);
    set(['bridge', 'waitForController'], true);
  }
  set(['bridge', 'connect'], connect);
  if (port !== undefined) set(['bridge', 'port'], port);
  if (lockstep !== (scenario.delivery === 'lockstep')) set(['delivery'], lockstep ? 'lockstep' : 'timed');

  const { problems } = await call('draft.check', { draft: { ...draft, scenarioText } });
  // The lines would be those of a text that the user never sees.
  if (problems.length > 0) throw new InputError(problems.map(({ key, message }) => ({ key, message })));
  workbench.draft.edit({ scenarioText });
}
