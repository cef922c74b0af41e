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
