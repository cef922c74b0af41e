/** Where in the active run the user was looking. It outlives the window, as the desk does, and changes far more often. */
import { z } from 'zod';
import { latestOnly } from './order.ts';
import type { Workbench } from './workbench.ts';

const SAVE_INTERVAL_MS = 100;
const KEY = 'window.viewpoint';

const range = z.object({ from: z.number(), to: z.number() }).nullable();
const viewpoint = z.object({
  runId: z.string().nullable(),
  ghostId: z.string().nullable(),
  parkedAt: z.number().min(0).nullable(),
  zoom: range,
  follow: z.boolean(),
  selection: range,
});
type Viewpoint = z.output<typeof viewpoint>;

export async function readViewpoint(workbench: Workbench): Promise<Viewpoint | undefined> {
  return viewpoint.safeParse(await workbench.call('settings.get', { key: KEY })).data;
}

/** Goes back to it if its run is the active one and a quick user has not moved yet, and from then on keeps it saved. */
export function keepViewpoint(workbench: Workbench, kept: Viewpoint | undefined): void {
  const { view } = workbench;
  const { runId, parkedAt, zoom, selection } = view.state;
  if (kept?.runId === runId && (parkedAt ?? zoom ?? selection) === null) {
    // The cursor moves first, since a zoom that was already there would follow it.
    view.arrange({ ...kept, zoom: null });
    view.arrange(kept);
  }

  const enqueue = latestOnly(SAVE_INTERVAL_MS);
  // A store that cannot be written says so for what matters more.
  const save = (): Promise<void> =>
    workbench.call('settings.set', { key: KEY, value: viewpoint.parse(view.state) }).catch(() => undefined);
  const keys = viewpoint.keyof().options;
  view.subscribe((now, before) => keys.some((key) => now[key] !== before[key]) && enqueue(save));
}
