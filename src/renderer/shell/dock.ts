import { Actions, type Action, type Model, type TabSetNode } from 'flexlayout-react';
import type { LayoutSlice } from '../model/layout.ts';
import {
  coverOf,
  fold,
  groupOf,
  isFloating,
  isFolded,
  panelsInSight,
  restoredArrangement,
  stackedWith,
  standardArrangement,
  type Area,
  type Tab,
} from './arrangement.ts';

type Panels = Readonly<Record<Area, readonly (Tab & { readonly tall?: true })[]>>;

/** Keeps the docking library's model and the layout slice in step. */
export class Dock {
  model: Model;
  readonly #layout: LayoutSlice;
  readonly #panels: Panels;
  #settling = false;

  constructor(layout: LayoutSlice, panels: Panels, widthPx: () => number) {
    this.#layout = layout;
    this.#panels = panels;
    const { arrangement } = layout.state;
    const standard = (): Model => standardArrangement(panels, widthPx());
    this.model = (arrangement && restoredArrangement(arrangement, panels)) ?? standard();
    this.#follow();
    layout.subscribe((now, before) => {
      if (now.arrangement === null && before.arrangement !== null) {
        this.model = standard();
        this.#follow();
      } else if (now.tall !== before.tall) this.#settle();
      else if (now.wanted && now.wanted !== before.wanted) this.#show(now.wanted.id);
    });
  }

  isTall(id: string): boolean {
    const panels = Object.values(this.#panels).flat();
    return this.#layout.state.tall[id] ?? panels.some((panel) => panel.id === id && panel.tall);
  }

  /** Gives a group the whole height of its column, or takes that back. One that has it already fills the window. */
  toggleExpanded(group = this.model.getActiveTabset()): void {
    const id = group?.getSelectedNode()?.getId();
    if (!group || id === undefined) return;
    if (group.isMaximized() || stackedWith(group).length === 0) this.toggleFilling(group);
    else if (isFolded(group)) this.#show(id);
    else this.#layout.setTall(id, !this.isTall(id));
  }

  toggleFilling(group: TabSetNode): void {
    this.model.doAction(Actions.maximizeToggle(group.getId(), group.getLayoutId()));
  }

  #show(id: string): void {
    if (!this.model.getNodeById(id)) return;
    const group = groupOf(this.model, id);
    const cover = coverOf(group);
    if (cover) this.toggleFilling(cover);
    if (isFloating(group)) this.model.doAction(Actions.movePopoutToFront(group.getLayoutId()));
    this.model.doAction(Actions.selectTab(id));
  }

  #follow(): void {
    this.model.addChangeListener((action: Action) => {
      if (this.#settling || action.isAdjusting()) return;
      if (action.type === Actions.SELECT_TAB) this.#unfold(groupOf(this.model, action.data.tabNode as string));
      if (action.type === Actions.SET_ACTIVE_TABSET) this.#unfold(this.model.getActiveTabset());
      this.#settle();
    });
    this.#settle();
  }

  /** A folded group that is asked for gets its room back. */
  #unfold(group: TabSetNode | undefined): void {
    if (!group || !isFolded(group)) return;
    for (const front of stackedWith(group).flatMap((other) => other.getSelectedNode() ?? [])) {
      if (this.isTall(front.getId())) this.#layout.setTall(front.getId(), false);
    }
  }

  #settle(): void {
    this.#settling = true;
    fold(this.model, (id) => this.isTall(id));
    this.#settling = false;
    this.#layout.arranged(this.model.toJson(), panelsInSight(this.model));
  }
}
