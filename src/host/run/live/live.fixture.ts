/** A lockstep run on the test's own thread, with no store, so that the test can also act as the window. */
import { onTestFinished } from 'vitest';
import { Recorder } from '../../../core/run/recorder.ts';
import { Simulation } from '../../../core/run/simulation.ts';
import type { BridgeStatus } from '../../../protocol/bridge.ts';
import { Session } from '../session/session.ts';
import { setupFrom } from '../../store/store.fixture.ts';
import { Client } from '../../bridge/bridge.fixture.ts';
import { Feed } from '../../bridge/feed.ts';
import { Live } from './live.ts';

export async function lockstepRun(
  bridge: object = {},
): Promise<{ session: Session; client: Client; status: () => BridgeStatus }> {
  const setup = setupFrom({
    controller: { kind: 'bridge' },
    delivery: 'lockstep',
    durationS: 1000,
    bridge: { ...bridge, port: 0 },
  });
  const ignore = (): void => undefined;
  let status!: BridgeStatus;
  const live = new Live({ status: (newest) => (status = newest ?? status), reset: ignore, isBacklogged: () => false });
  await live.open(setup.scenario);
  const feed = new Feed();
  const recorder = new Recorder(new Simulation(setup, { tape: feed.tape }));
  const session = new Session({
    runId: 'test',
    recorder,
    save: ignore,
    report: ignore,
    live: (made) => live.attach(made, feed),
  });
  session.play();
  onTestFinished(() => (session.stop(), live.close()));
  return { session, client: await Client.connect(status.address), status: () => status };
}
