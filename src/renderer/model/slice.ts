import type { Workbench } from './workbench.ts';

type Listener<State> = (now: State, before: State) => void;

/** One topic of the workbench. Anyone may read its `state`, and only its own methods change it. */
export abstract class Slice<State extends object> {
  protected readonly workbench: Workbench;
  /** A slice gives its first state here, and changes it with `set`. */
  protected abstract current: State;
  readonly #listeners = new Set<Listener<State>>();

  constructor(workbench: Workbench) {
    this.workbench = workbench;
  }

  get state(): State {
    return this.current;
  }

  /** Called once every slice exists. Here a slice begins to follow other slices and the service's notices. */
  connect(): void {}

  /** Returns the way to stop listening. */
  subscribe(listener: Listener<State>): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  protected set(changes: Partial<State>): void {
    const before = this.current;
    this.current = { ...before, ...changes };
    for (const listener of this.#listeners) listener(this.current, before);
  }

  /** Keeps these keys from one launch to the next, in the page's storage. */
  protected remember(name: string, keys: readonly (keyof State)[]): void {
    const { storage } = this.workbench.platform;
    try {
      this.set((JSON.parse(storage.getItem(name) ?? '{}') as { state?: Partial<State> }).state ?? {});
    } catch {
      // Damaged preferences give way to the defaults.
    }
    this.subscribe((now, before) => {
      if (keys.every((key) => now[key] === before[key])) return;
      const state = Object.fromEntries(keys.map((key) => [key, now[key]]));
      storage.setItem(name, JSON.stringify({ state, version: 0 }));
    });
  }
}
