import { expect, onTestFinished, test, vi } from 'vitest';
import { Simulation } from '../../core/run/simulation.ts';
import { setupFrom } from '../store/store.fixture.ts';
import { Reporting } from './reporting.ts';

test.each([
  [{ link: { delayMs: 40 } }, [0, 0, 1]],
  [{ link: { delayMs: 40, reverse: 'perfect' } }, [1, 1, 1]],
  [{ link: { loss: 1 } }, [0, 0, 0]],
  [{ link: { loss: 1 }, delivery: 'lockstep' }, [1, 1, 1]],
])("with %j, the count of a step's samples at 0, 38 and 41 ms is %j", (scenario, counts) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [sim, post] = [new Simulation(setupFrom(scenario)), vi.fn()];
  const reporting = new Reporting(sim, post);
  sim.step();
  reporting.stepped([]);
  expect([0, 38, 3].map((ms) => (vi.advanceTimersByTime(ms), post.mock.calls.length))).toEqual(counts);
});
