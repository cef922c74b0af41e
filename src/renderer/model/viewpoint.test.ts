import { expect, test, vi } from 'vitest';
import { FakeService, openWorkbench } from './workbench.fixture.ts';

/** Quits while run2 is paused at step 1000 of 2400, after `arrange`, and opens the window again. */
async function reopenAfter(arrange, unanswered) {
  const settings = new Map();
  const [first, service] = [new FakeService(), new FakeService()];
  for (const { handlers } of [first, service]) {
    handlers['settings.set'] = ({ key, value }) => void settings.set(key, value);
    handlers['settings.get'] = ({ key }) => settings.get(key) ?? null;
  }
  first.save();
  first.begin({ state: 'paused', step: 1000 });
  const { view } = openWorkbench(first);
  await first.settle();
  arrange(view);
  for (let turn = 0; turn < 3; turn++) await first.settle().then(() => vi.advanceTimersByTimeAsync(300));

  service.save();
  service.save(1000);
  Object.assign(service.runs[0], { paused: true, totalSteps: 2400 });
  service.handlers['session.continue'] = ({ runId, paused }) =>
    service.report({ runId, step: 1000, totalSteps: 2400, state: paused ? 'paused' : 'running' });
  const workbench = openWorkbench(service);
  await (unanswered ? service.settleAllBut(unanswered) : service.settle());
  return { service, workbench };
}

test.each([
  ['about the cursor, and past the head', { from: 800, to: 1400 }],
  ['away from the cursor', { from: 100, to: 300 }],
])('quitting while paused and zoomed %s comes back to the same step and zoom', async (_, range) => {
  const { workbench } = await reopenAfter((view) => {
    view.arrange({ runId: 'run2', ghostId: 'run1', selection: { from: 5, to: 9 } });
    view.seek(900);
    view.setRange(range);
  });
  const { state, cursor } = workbench.view;
  expect({ ...state, cursor, range: workbench.view.range }).toMatchObject({
    ...{ runId: 'run2', ghostId: 'run1', selection: { from: 5, to: 9 } },
    ...{ cursor: 900, range },
  });
});

test('a cursor that is moved while the window is still starting stays where it was put', async () => {
  const { service, workbench } = await reopenAfter(
    (view) => view.arrange({ runId: 'run2', parkedAt: 900 }),
    'session.status',
  );
  workbench.view.seek(300);
  expect(workbench.view.cursor).toBe(300);
  await service.settle();
  expect(workbench.view.cursor).toBe(300);
});

test('a run that was left paused goes on at Play', async () => {
  const { service, workbench } = await reopenAfter((view) => view.openRun('run2'));
  await Promise.all([workbench.transport.toggle(), service.settle()]);
  expect(service.status).toMatchObject({ runId: 'run2', state: 'running' });
});

test('a run that was left paused is taken up once, however fast it is stepped', async () => {
  const { service, workbench } = await reopenAfter((view) => view.openRun('run2'));
  await Promise.all([workbench.transport.stepTicks(1), workbench.transport.stepTicks(2), service.settle()]);
  expect([service.status.state, workbench.view.cursor]).toEqual(['paused', 1003]);
});
