import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { pausedWorkbench } from './workbench.fixture.ts';

test('two quick presses of Space leave a paused run paused', async () => {
  const { service, workbench } = await pausedWorkbench();
  void workbench.transport.toggle();
  void workbench.transport.toggle();
  await service.settle();
  expect([service.status.state, workbench.transport.isPlaying]).toEqual(['paused', false]);
});

test('the last of any presses decides, however the replies fall among them', async () => {
  const actions = fc.array(fc.oneof(fc.constantFrom('toggle', 'step'), fc.nat(5)), { maxLength: 14 });
  const holds = async (sequence) => {
    const { service, workbench } = await pausedWorkbench();
    let playing = false;
    for (const action of sequence) {
      if (action === 'toggle') void workbench.transport.toggle();
      else if (action === 'step') void workbench.transport.stepTicks(1);
      else await service.deliver(service.held[action]);
      if (typeof action === 'string') playing = action === 'toggle' && !playing;
      expect(workbench.transport.isPlaying).toBe(playing);
    }
    await service.settle();
    expect([service.status.state, workbench.transport.isPlaying]).toEqual([playing ? 'running' : 'paused', playing]);
  };
  await fc.assert(fc.asyncProperty(actions, holds), { seed: 1, numRuns: 200 });
});

test('a breakpoint that is hit before Play is answered leaves the run shown as paused', async () => {
  const { service, workbench } = await pausedWorkbench();
  void workbench.transport.toggle();
  service.report({ state: 'paused', step: 101, stoppedBy: { kind: 'step', step: 101 } });
  await service.settle();
  expect([workbench.transport.isPlaying, workbench.view.cursor]).toEqual([false, 101]);
});

test('a Play that fails is not shown as playing', async () => {
  const { service, workbench } = await pausedWorkbench();
  service.handlers['session.play'] = () => {
    throw new Error('The simulation stopped.');
  };
  void workbench.attempt(() => workbench.transport.toggle());
  await service.settle();
  expect(workbench.transport.isPlaying).toBe(false);
  expect(workbench.platform.toast).toHaveBeenCalledWith('The simulation stopped.', { tone: 'danger' });
});

test('Space just after Run pauses the new run', async () => {
  const { service, workbench } = await pausedWorkbench();
  void workbench.launch.runDraft();
  void workbench.transport.toggle();
  await service.settle();
  expect(service.status).toMatchObject({ runId: 'run3', state: 'paused' });
});

test('each quick press of Faster counts', async () => {
  const { service, workbench } = await pausedWorkbench();
  for (const notches of [1, 1, 1, -1]) void workbench.transport.changeSpeed(notches);
  await service.settle();
  expect([service.status.speed, workbench.session.speed]).toEqual([5, 5]);
});

test('each quick search starts from what the one before found', async () => {
  const { service, workbench } = await pausedWorkbench();
  service.handlers['data.nextEvent'] = ({ step }) => step - 10;
  void workbench.transport.findEvent('backward');
  void workbench.transport.findEvent('backward');
  await service.settle();
  expect(workbench.view.cursor).toBe(80);
});

test('a step found in one run does not move the cursor of the next', async () => {
  const { service, workbench } = await pausedWorkbench();
  service.handlers['data.nextEvent'] = () => 7;
  void workbench.transport.findEvent('backward');
  await service.deliver();
  workbench.view.openRun('run1', 500);
  await service.settle();
  expect(workbench.view.cursor).toBe(500);
});

test('playback goes at the run’s own rate, and hands over to the session at the head', async () => {
  const { service, workbench } = await pausedWorkbench();
  workbench.view.seek(10);
  void workbench.transport.toggle();
  await vi.advanceTimersByTimeAsync(500);
  expect([workbench.view.cursor, service.status.state]).toEqual([70, 'paused']);
  await vi.advanceTimersByTimeAsync(300);
  expect([workbench.view.cursor, service.status.state]).toEqual([100, 'running']);
});

test('an armed breakpoint stops the playback of a saved run on its step, and play goes on from there', async () => {
  const { service, workbench } = await pausedWorkbench();
  const { view, transport, breakpoints } = workbench;
  service.handlers['data.search'] = ({ step }) => (step < 612 ? 612 : null);
  breakpoints.arm({ kind: 'event', event: 'timeout' }, true);
  view.openRun('run1', 0);
  for (const stop of [612, 1200]) {
    await transport.toggle();
    await service.settle();
    await vi.advanceTimersByTimeAsync(20_000);
    expect([view.cursor, transport.isPlaying]).toEqual([stop, false]);
  }
});
