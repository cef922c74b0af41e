/** Where the panels are: FlexLayout's model, with the rules that Furrow adds. Every panel always has exactly one tab. */
import { Actions, DockLocation, Model, Orientation, Rect, TabNode, TabSetNode } from 'flexlayout-react';
import type { IGlobalAttributes, IJsonModel, IJsonRowNode, IJsonTabNode, IJsonTabSetNode } from 'flexlayout-react';

/** The groups of the standard arrangement, and what a screen reader calls each. */
const AREAS = {
  runs: 'Library',
  examples: 'Starting points',
  centre: 'Views',
  charts: 'Plots',
  editor: 'Editors',
  events: 'Findings',
};
export type Area = keyof typeof AREAS;

export interface Tab {
  readonly id: string;
  readonly label: string;
  /** It is mounted even when out of sight, since it handles commands. */
  readonly stays?: true;
}

type Tabs = Readonly<Record<Area, readonly Tab[]>>;

const RUNS_WIDTH_PX = 236;
/** From this width there is room for the command timeline beside the map. */
const WIDE_PX = 1900;
const UNLIMITED_PX = 99_999;
const OPEN = { minHeight: 60, maxHeight: UNLIMITED_PX };
const FOLDED = { minHeight: 0, maxHeight: 0 };

const RULES: IGlobalAttributes = {
  tabEnableClose: false,
  tabEnableRename: false,
  tabEnablePin: false,
  tabEnableFloat: true,
  tabEnableFloatIcon: false,
  tabEnableScrollbars: false,
  tabSetMinWidth: 180,
  tabSetMinHeight: OPEN.minHeight,
};

function jsonOf({ id, label, stays }: Tab): IJsonTabNode {
  return { type: 'tab', id, name: label, component: id, enableRenderOnDemand: !stays };
}

export function standardArrangement(tabs: Tabs, widthPx: number): Model {
  const group = (area: Area, weight: number): IJsonTabSetNode => ({
    type: 'tabset',
    name: AREAS[area],
    weight,
    active: area === 'centre',
    children: tabs[area].map(jsonOf),
  });
  const column = (weight: number, ...children: IJsonTabSetNode[]): IJsonRowNode => ({ type: 'row', weight, children });
  const left = (100 * RUNS_WIDTH_PX) / widthPx;
  const right = widthPx < WIDE_PX ? 26 : 22;
  const children = [
    column(left, group('runs', 70), group('examples', 30)),
    column(100 - left - right, group('centre', 41), group('charts', 59)),
    column(right, group('editor', 52), group('events', 48)),
  ];
  const model = Model.fromJson({ global: RULES, layout: { type: 'row', children } });
  if (widthPx >= WIDE_PX) move(model, 'commands', groupOf(model, 'commands'), DockLocation.RIGHT);
  return model;
}

/** What was saved, less the panels that have gone and with those that are new. Null if it cannot be read. */
export function restoredArrangement(saved: object, tabs: Tabs): Model | null {
  try {
    const model = Model.fromJson({ ...(saved as IJsonModel), global: RULES });
    const known = new Set(Object.values(tabs).flatMap((area) => area.map(({ id }) => id)));
    for (const tab of groupsOf(model).flatMap((group) => group.getTabNodes())) {
      if (!known.has(tab.getId())) model.doAction(Actions.deleteTab(tab.getId()));
    }
    if (!groupsOf(model).some((group) => group.getSelectedNode())) return null;
    for (const area of Object.values(tabs)) for (const tab of area) place(model, tab, area);
    return model;
  } catch {
    return null;
  }
}

/** A new tab joins its area's others, wherever the user has put them. */
function place(model: Model, tab: Tab, area: readonly Tab[]): void {
  if (model.getNodeById(tab.id)) return void model.doAction(Actions.renameTab(tab.id, tab.label));
  const neighbour = area.find(({ id }) => model.getNodeById(id));
  const group = neighbour ? groupOf(model, neighbour.id) : groupsOf(model)[0];
  model.doAction(Actions.addTab(jsonOf(tab), group.getId(), DockLocation.CENTER, -1, false));
}

export function groupsOf(model: Model): TabSetNode[] {
  const groups: TabSetNode[] = [];
  model.visitNodes((node) => node instanceof TabSetNode && groups.push(node));
  return groups;
}

export function groupOf(model: Model, id: string): TabSetNode {
  return (model.getNodeById(id) as TabNode).getParent() as TabSetNode;
}

export function move(model: Model, id: string, to: TabSetNode, location: DockLocation): void {
  model.doAction(Actions.moveNode(id, to.getId(), location, -1, true));
}

/** Floats a panel near the middle, a little aside from any float before it. */
export function float(model: Model, id: string, widthPx: number, heightPx: number): void {
  const aside = 24 * groupsOf(model).filter(isFloating).length;
  model.doAction(Actions.popoutTab(id, 'float'));
  const rect = new Rect(0.3 * widthPx + aside, 0.15 * heightPx + aside, 0.4 * widthPx, 0.5 * heightPx);
  model.doAction(Actions.moveFloat(groupOf(model, id).getLayoutId(), rect));
}

export function isFloating(group: TabSetNode): boolean {
  return group.getLayoutId() !== Model.MAIN_LAYOUT_ID;
}

/** The other groups directly above and below one. */
export function stackedWith(group: TabSetNode): TabSetNode[] {
  const parent = group.getParent()!;
  if (parent.getOrientation() !== Orientation.VERT) return [];
  return parent.getChildren().filter((other): other is TabSetNode => other instanceof TabSetNode && other !== group);
}

export function isFolded(group: TabSetNode): boolean {
  return group.getAttrMaxHeight() === 0;
}

/** Folds to their tab bars the groups that share a column with a tall panel, and opens the rest. */
export function fold(model: Model, isTall: (id: string) => boolean): void {
  const groups = groupsOf(model);
  const folded = new Set<TabSetNode>();
  // Of two tall panels in a column, the one in use has its way.
  for (const group of groups.toSorted((a, b) => Number(b.isActive()) - Number(a.isActive()))) {
    const front = group.getSelectedNode();
    if (front && isTall(front.getId()) && !folded.has(group)) stackedWith(group).forEach((other) => folded.add(other));
  }
  for (const group of groups.filter((each) => isFolded(each) !== folded.has(each))) {
    model.doAction(Actions.updateNodeAttributes(group.getId(), folded.has(group) ? FOLDED : OPEN));
  }
}

/** Whether another group fills the window, or the float, that this one is in. */
export function coverOf(group: TabSetNode): TabSetNode | undefined {
  const filling = group.getModel().getMaximizedTabset(group.getLayoutId());
  return filling === group ? undefined : filling;
}

export function panelsInSight(model: Model): string[] {
  return groupsOf(model)
    .filter((group) => group.isMaximized() || !(isFolded(group) || coverOf(group)))
    .flatMap((group) => group.getSelectedNode()?.getId() ?? []);
}
