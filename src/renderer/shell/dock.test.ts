import { Actions, DockLocation } from 'flexlayout-react';
import { expect, test } from 'vitest';
import { FakeService, openWorkbench } from '../model/workbench.fixture.ts';
import { groupOf, move } from './arrangement.ts';
import { Dock } from './dock.ts';

const tabs = (...ids) => ids.map((id) => ({ id, label: id, tall: id === 'sweep' }));
const PANELS = {
  runs: tabs('runs'),
  examples: tabs('examples'),
  centre: tabs('map', 'commands', 'sweep'),
  charts: tabs('charts'),
  editor: tabs('scenario', 'overrides'),
  events: tabs('events'),
};
const STANDARD = ['runs', 'examples', 'map', 'charts', 'scenario', 'events'];

function open({ stored = new Map(), panels = PANELS, widthPx = 1366 } = {}) {
  const { layout } = openWorkbench(new FakeService(), stored);
  return { layout, stored, dock: new Dock(layout, panels, () => widthPx) };
}

test('a wide screen begins with the timeline beside the map', () => {
  expect(open().layout.state.inSight).toEqual(STANDARD);
  expect(open({ widthPx: 2560 }).layout.state.inSight).toEqual(STANDARD.toSpliced(3, 0, 'commands'));
});

test('a panel that is asked for comes into sight, whether it was folded or covered', () => {
  const { layout, dock } = open();
  layout.showPanel('sweep');
  expect(layout.state.inSight).not.toContain('charts');
  layout.showPanel('charts');
  expect(layout.state.inSight).toEqual(expect.arrayContaining(['sweep', 'charts']));
  dock.toggleFilling(groupOf(dock.model, 'charts'));
  expect(layout.state.inSight).toEqual(['charts']);
  layout.showPanel('map');
  expect(layout.state.inSight).toEqual(STANDARD);
});

test('a saved arrangement gains new panels beside their kin, and loses those that have gone', () => {
  const { dock, stored } = open();
  move(dock.model, 'overrides', groupOf(dock.model, 'events'), DockLocation.CENTER);
  dock.model.doAction(Actions.popoutTab('commands', 'float'));
  const later = open({
    stored,
    panels: { ...PANELS, centre: tabs('map', 'sweep'), editor: tabs('overrides', 'source', 'scenario') },
  });
  const ids = groupOf(later.dock.model, 'source').getTabNodes();
  expect(ids.map((tab) => tab.getId())).toEqual(['events', 'overrides', 'source']);
  expect(later.layout.state.inSight).toEqual(STANDARD.with(-1, 'overrides'));
});

test.each([{}, { layout: 7 }, 'text', { layout: { type: 'row', children: [{ type: 'tabset', children: [{}] }] } }])(
  'the damaged arrangement %j gives way to the standard one',
  (arrangement) => {
    const stored = new Map([['layout', JSON.stringify({ state: { arrangement } })]]);
    expect(open({ stored }).layout.state.inSight).toEqual(STANDARD);
  },
);
