/** A result is never shown under inputs other than its own. */
import { expect, test } from 'vitest';
import { draftOf, pausedWorkbench } from './workbench.fixture.ts';

test('a baseline check is dropped if the vehicle changes while it runs', async () => {
  for (const changes of [false, true]) {
    const { service, workbench } = await pausedWorkbench();
    service.handlers['baselines.check'] = () => [{ verdict: 'identical' }];
    void workbench.compare.checkBaselines();
    await service.settleAllBut('baselines.check');
    if (changes) workbench.draft.edit({ vehicleFile: 'another' });
    await service.settle();
    expect(workbench.compare.state.checks).toHaveLength(changes ? 0 : 1);
    expect(Boolean(workbench.tasks.of('baselines').error)).toBe(changes);
  }
});

test('a margin goes with its scenario, during the search or after it', async () => {
  const { service, workbench } = await pausedWorkbench();
  const { sweep, draft } = workbench;
  service.handlers['margin.find'] = () => ({ passesAt: 60 });
  void sweep.findMargin();
  await service.settle();
  expect(sweep.state.margin).toMatchObject({ passesAt: 60 });
  draft.edit(draftOf('next'));
  expect(sweep.state.margin).toBeNull();

  void sweep.findMargin();
  draft.edit(draftOf('third'));
  await service.settle();
  expect(sweep.state.margin).toBeNull();
});
