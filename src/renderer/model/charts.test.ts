import { expect, test } from 'vitest';
import { layoutSchema } from '../../core/analysis/chart-layout.ts';
import { chartOf, withSignal } from './chart-edits.ts';
import { SUPPLIED_LAYOUTS } from './chart-layouts.ts';
import { shortNames } from './shown-runs.ts';
import { FakeService, openWorkbench, pausedWorkbench } from './workbench.fixture.ts';

const titlesOf = ({ charts }) => charts.state.charts.map(({ title }) => title);
const reopened = (stored) => openWorkbench(new FakeService(), stored);

test.each(SUPPLIED_LAYOUTS)('$name could be a file', (layout) => {
  expect(layoutSchema.parse(layout)).toEqual(layout);
});

test('the charts that release 0.1.0 remembered are the Timing layout, less any that are damaged', () => {
  const charts = [
    { title: 'vehicle.yM', traces: [{ key: 'vehicle.yM', label: 'vehicle.yM' }] },
    { title: 'Command age', inMs: true, traces: [{ key: 'timing.timeoutS', label: 'Timeout', form: 'limit' }] },
  ];
  const stored = new Map([['charts', JSON.stringify({ state: { charts: [...charts, { title: 'x' }] }, version: 0 })]]);
  const workbench = reopened(stored);
  expect(workbench.charts.layout).toEqual({ name: 'Timing', charts });
  workbench.charts.choose('Traction');
  const later = reopened(stored);
  expect(titlesOf(later)[0]).toBe('Slip');
  later.charts.choose('Timing');
  expect(later.charts.state.charts).toEqual(charts);
});

test('long names that begin alike are listed by how they end', () => {
  expect(shortNames(['North field', 'North field, k 0.5', 'North field, k 0.6'])).toEqual([
    '…field',
    '…field, k 0.5',
    '…field, k 0.6',
  ]);
  expect(shortNames(['k 0.4', 'k 0.5', 'k 0.6'])).toEqual(['k 0.4', 'k 0.5', 'k 0.6']);
});

test('a signal shares the axis of its unit, and the title follows the signals', () => {
  const channels = new Map(Object.entries({ a: { unit: 'm' }, b: { unit: 'm' }, c: { unit: 'deg' } })) as never;
  const chart = ['b', 'c', 'b'].reduce((each, key) => withSignal(each, { key }, channels), chartOf('a'));
  expect(chart).toEqual({ title: 'a, b, c', traces: [{ key: 'a' }, { key: 'b' }, { key: 'c', axis: 'right' }] });
});

test('when the left axis is emptied, the right one takes its place with its range', () => {
  const { charts } = reopened(new Map());
  charts.add({ title: 'a, b', traces: [{ key: 'a' }, { key: 'b', axis: 'right' }], left: [0, 1], right: [5, 6] });
  charts.removeSignal(charts.state.charts.at(-1), 'a');
  expect(charts.state.charts.at(-1)).toEqual({ title: 'b', traces: [{ key: 'b' }], left: [5, 6] });
});

test('a layout that is kept under a new name leaves the supplied one as it came, and a deletion is undone', () => {
  const workbench = reopened(new Map());
  const { charts, platform } = workbench;
  charts.add(chartOf('a'));
  expect(() => charts.keepAs('tracking')).toThrow('There is a layout called');
  charts.keepAs('Mine');
  charts.discard();
  expect([charts.names.includes('Mine'), charts.layout]).toEqual([false, SUPPLIED_LAYOUTS[0]]);
  platform.toast.mock.lastCall[1].action.run();
  expect([charts.state.name, titlesOf(workbench).at(-1)]).toEqual(['Mine', 'a']);
});

test("a scenario's layout shows for its runs, yields to the user's choice, and overwrites nothing", async () => {
  const { service, workbench } = await pausedWorkbench();
  const { charts, view, platform } = workbench;
  const open = async (layout): Promise<string> => {
    service.handlers['charts.layoutOf'] = () => layout;
    const runId = service.save();
    await service.settle();
    view.openRun(runId);
    await service.settle();
    return charts.state.name;
  };
  expect([await open('tracking'), await open(null), await open('Tracking')]).toEqual([
    'Tracking',
    'Timing',
    'Tracking',
  ]);
  charts.choose('Traction');
  expect(await open('Tracking')).toBe('Traction');

  const file = { name: 'Timing', charts: [chartOf('a')] };
  expect([await open(file), await open(null), await open(file)]).toEqual(['Timing (2)', 'Traction', 'Timing (2)']);
  await open('Trackng');
  expect(platform.toast.mock.lastCall[0]).toMatch(/no such layout.*Tracking/);
});
