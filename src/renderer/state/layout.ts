/** Which tabs are in front. It is remembered, and holds no run data. */
import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export const AREAS = ['centre', 'editor', 'events'] as const;
export type Area = (typeof AREAS)[number];

export interface Layout extends Readonly<Record<Area, string>> {
  /** The centre tabs that take the whole height, hiding the charts. */
  readonly tall: Readonly<Record<string, boolean>>;
  /** The sizes of each group's panels, in percent. */
  readonly sizes: Readonly<Record<string, Record<string, number>>>;
  /** Rises when the layout is reset. */
  readonly generation: number;
}

export const useLayout = create(
  persist((): Layout => ({ centre: 'map', editor: 'scenario', events: 'events', tall: {}, sizes: {}, generation: 0 }), {
    name: 'layout',
  }),
);

/** Brings a tab to the front, by its id in the panel list. */
export function showPanel(id: string, area: Area = 'centre'): void {
  useLayout.setState({ [area]: id });
}

export function setTall(id: string, tall: boolean): void {
  useLayout.setState((layout) => ({ tall: { ...layout.tall, [id]: tall } }));
}
