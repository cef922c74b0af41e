import { describe, expect, test, vi } from 'vitest';
import { ON_TIMEOUT } from './breakpoints.ts';
import { chartOf } from './chart-edits.ts';
import { draftOf, FakeService, openWorkbench, pausedWorkbench } from './workbench.fixture.ts';

describe('at start-up', () => {
  test('what a quick user opens and ticks before the desk is restored is kept', async () => {
    const service = new FakeService();
    const [a, b, c, d] = [1, 2, 3, 4].map(() => service.save());
    const desk = { draft: draftOf('desk'), ranAs: null, unrelated: false, runId: a, overlayIds: [b] };
    service.handlers['settings.get'] = () => desk;
    const { view, draft } = openWorkbench(service);
    await service.settleAllBut('settings.get');
    view.openRun(c);
    view.setOverlay(d, true);
    await service.settle();
    expect(view.state).toMatchObject({ runId: c, overlayIds: [b, d] });
    expect(draft.state.draft).toEqual(desk.draft);
  });

  test('the first example runs, unless a quick user has begun to type', async () => {
    for (const types of [false, true]) {
      const service = new FakeService();
      const { draft, view } = openWorkbench(service);
      await service.settleAllBut('draft.examples');
      if (types) draft.edit(draftOf('typed'));
      await service.settle();
      expect([draft.state.draft, view.state.runId]).toEqual(
        types ? [draftOf('typed'), null] : [draftOf('example'), 'run1'],
      );
    }
  });

  test('a late answer about the session does not undo a later notice', async () => {
    const service = new FakeService();
    service.begin({ state: 'running' });
    const { session } = openWorkbench(service);
    await service.settleAllBut('session.status');
    service.report({ state: 'ended', step: 2400 });
    await service.settle();
    expect(session.state).toMatchObject({ state: 'ended', step: 2400 });
  });

  test('choices come back as 0.1.0 stored them, and damaged ones give way to the defaults', () => {
    const stored = new Map([
      ['run-sort', '{"state":{"sort":"name"},"version":0}'],
      ['layout', '{"state":{"cen'],
    ]);
    const first = openWorkbench(new FakeService(), stored);
    first.breakpoints.arm(ON_TIMEOUT, true);
    first.layout.openDialog('go.to');
    first.charts.add(chartOf('user.cte'));
    const { runs, layout, breakpoints, charts } = openWorkbench(new FakeService(), stored);
    expect([runs.state.sort, layout.state.arrangement, layout.state.dialog]).toEqual(['name', null, null]);
    expect([breakpoints.isArmed(ON_TIMEOUT), charts.state.charts.at(-1).title]).toEqual([true, 'user.cte']);
  });
});

describe('with replies out of order', () => {
  test('the later of two runs is the one shown', async () => {
    const { service, workbench } = await pausedWorkbench();
    void workbench.launch.runAfresh(draftOf('first'));
    void workbench.launch.runAfresh(draftOf('second'));
    await service.settle();
    expect([workbench.view.state.runId, workbench.draft.state.runIds]).toEqual(['run4', ['run4']]);
  });

  test('an old list of runs does not close a run that it lacks', async () => {
    const { service, workbench } = await pausedWorkbench();
    void workbench.library.refresh();
    void workbench.launch.runDraft();
    await service.settle();
    expect(workbench.view.state.runId).toBe('run3');
  });

  test('a controller that resets twice is followed to its last run', async () => {
    const { service, workbench } = await pausedWorkbench();
    service.report({ live: true });
    service.begin({});
    service.begin({});
    await service.settle();
    expect(workbench.view.state.runId).toBe('run4');
  });

  test.each([
    ['scenario', 'vehicle'],
    ['vehicle', 'scenario'],
  ])('a %s and a %s that are dropped together both open', async (...tokens) => {
    const { service, workbench } = await pausedWorkbench();
    service.handlers['draft.open'] = ({ file, into }) => ({ ...into, [`${file}File`]: file });
    for (const token of tokens) void workbench.draft.openFile({ token });
    await service.settle();
    expect(workbench.draft.state.draft).toMatchObject({ scenarioFile: 'scenario', vehicleFile: 'vehicle' });
  });

  test('tolerances that were just saved outlast a slow reading of the old ones', async () => {
    const { service, workbench } = await pausedWorkbench();
    Object.assign(service.handlers, { 'compare.tolerances': () => ({}), 'compare.saveTolerances': () => undefined });
    void workbench.compare.loadTolerances();
    void workbench.compare.saveTolerances({ '*': { absolute: 1 } });
    await service.settle();
    expect(workbench.compare.state.tolerances).toEqual({ '*': { absolute: 1 } });
  });
});

describe('signals', () => {
  async function withSignals(lists) {
    const { service, workbench } = await pausedWorkbench();
    service.handlers['data.channels'] = ({ runId }) => lists[runId].map((key) => ({ key, meaning: runId }));
    const grow = async () => {
      service.report({ step: service.status.step + 12 });
      await service.settle();
      await vi.advanceTimersByTimeAsync(1000);
      await service.settle();
      return workbench.signals.state.byKey;
    };
    return { workbench, grow };
  }

  test('one that appears in mid-run is listed, and growth alone redraws nothing', async () => {
    const lists = { run2: ['speed'] };
    const { grow } = await withSignals(lists);
    const before = await grow();
    expect(await grow()).toBe(before);
    lists.run2.push('user.cte');
    expect([...(await grow()).keys()]).toEqual(['speed', 'user.cte']);
  });

  test('an overlaid run brings its own for as long as it is shown', async () => {
    const { workbench, grow } = await withSignals({ run1: ['log.rpm', 'speed'], run2: ['speed'] });
    workbench.view.setOverlay('run1', true);
    expect([...(await grow()).values()]).toEqual([
      { key: 'speed', meaning: 'run2' },
      { key: 'log.rpm', meaning: 'run1' },
    ]);
    workbench.view.setOverlay('run1', false);
    expect([...(await grow()).keys()]).toEqual(['speed']);
  });
});
