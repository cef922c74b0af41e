/** Three ways to stay right when replies come late, or out of order. */

/**
 * Runs one task at a time, and of those that came meanwhile only the newest. So a slow service is never flooded, and
 * the last question is always answered. Tasks begin at least `intervalMs` apart.
 */
export function latestOnly(intervalMs = 0): (task: () => Promise<void>) => void {
  let waiting: (() => Promise<void>) | null = null;
  let busy = false;

  const drain = async (): Promise<void> => {
    busy = true;
    try {
      while (waiting) {
        const task = waiting;
        waiting = null;
        await Promise.all([task(), intervalMs > 0 && new Promise((resolve) => setTimeout(resolve, intervalMs))]);
      }
    } finally {
      busy = false;
    }
  };

  return (task) => {
    waiting = task;
    if (!busy) void drain();
  };
}

/** Runs every task, each once the one before has ended. For actions that start from what the last one left. */
export function oneByOne(): (task: () => Promise<void>) => Promise<void> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const done = last.then(task);
    last = done.catch(() => undefined);
    return done;
  };
}

/**
 * For questions whose answers replace each other. Take a ticket on asking, and show it when the answer comes: it is
 * refused if a later question has been answered already.
 */
export function tickets(): () => () => boolean {
  let [issued, served] = [0, 0];
  return () => {
    const ticket = ++issued;
    return () => (served = Math.max(served, ticket)) === ticket;
  };
}
