import { describe, expect, test } from 'vitest';
import { FakeService, openWorkbench } from './workbench.fixture.ts';

/** A window on runs 1 to `count`, whose service has a bin. */
async function withRuns(count) {
  const service = new FakeService();
  let [bin, deletions] = [[], 0];
  while (service.runs.length < count) service.save();
  Object.assign(service.handlers, {
    'library.bin': () => bin,
    'library.delete': ({ runIds }) => {
      const deletedAt = `${++deletions}`;
      bin = [...service.runs.filter(({ id }) => runIds.includes(id)).map((run) => ({ ...run, deletedAt })), ...bin];
      service.runs = service.runs.filter(({ id }) => !runIds.includes(id));
    },
    'library.undelete': ({ runIds }) => {
      service.runs = [...service.runs, ...bin.filter(({ id }) => runIds.includes(id))].sort(
        (a, b) => b.number - a.number,
      );
      bin = bin.filter(({ id }) => !runIds.includes(id));
    },
  });
  const workbench = openWorkbench(service);
  await service.settle();
  const press = (times, action) => {
    const presses = Array.from({ length: times }, action);
    return Promise.all([...presses, service.settle()]);
  };
  return { service, workbench, press, binned: () => bin.map(({ number }) => number) };
}

describe('the Delete key', () => {
  test('pressed four times on run 10 of 32 takes it and its neighbours, and each can be undone', async () => {
    const { workbench, press, binned } = await withRuns(32);
    workbench.view.openRun('run10');
    await press(4, () => workbench.bin.deleteChosen());
    expect([binned(), workbench.view.state.runId]).toEqual([[7, 8, 9, 10], 'run6']);

    await press(1, () => workbench.bin.undo());
    expect([binned(), workbench.view.state.runId]).toEqual([[8, 9, 10], 'run7']);
    await press(5, () => workbench.bin.undo());
    expect([binned(), workbench.view.state.runId, workbench.bin.canUndo]).toEqual([[], 'run10', false]);
  });

  test('follows the order on the screen, and turns back at its end', async () => {
    const { workbench, press, binned } = await withRuns(5);
    workbench.runs.sortBy('oldest');
    workbench.view.openRun('run4');
    await press(3, () => workbench.bin.deleteChosen());
    expect(binned()).toEqual([3, 5, 4]);
  });

  test('takes the ticked runs and not the open one, and they come back ticked', async () => {
    const { workbench, press, binned } = await withRuns(5);
    for (const id of ['run1', 'run3']) workbench.view.setOverlay(id, true);
    await press(1, () => workbench.bin.deleteChosen());
    expect(binned()).toEqual([3, 1]);
    await press(1, () => workbench.bin.undo());
    expect(workbench.view.state).toMatchObject({ runId: 'run5', overlayIds: ['run3', 'run1'] });
  });

  test('takes the open run when only a baseline is ticked', async () => {
    const { service, workbench, press, binned } = await withRuns(3);
    service.runs[2].pinned = true;
    workbench.view.setOverlay('run1', true);
    await press(1, () => workbench.bin.deleteChosen());
    expect(binned()).toEqual([3]);
  });

  test('never takes a run that the search hides', async () => {
    const { workbench, press, binned } = await withRuns(5);
    for (const id of ['run1', 'run3']) workbench.view.setOverlay(id, true);
    workbench.runs.searchFor('#3');
    await press(2, () => workbench.bin.deleteChosen());
    expect(binned()).toEqual([3]);
  });
});

test('a deletion can be undone after a restart', async () => {
  const { service, workbench, press, binned } = await withRuns(3);
  await press(1, () => workbench.bin.deleteChosen());
  const reopened = openWorkbench(service);
  await service.settle();
  expect(reopened.bin.canUndo).toBe(true);
  await press(1, () => reopened.bin.undo());
  expect(binned()).toEqual([]);
});
