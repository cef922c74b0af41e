import { useEffect } from 'react';

/** Gives the focus back to where it was when a dialog opened. Radix does so only for a dialog with a trigger button. */
export function useFocusReturn(): void {
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    return () => {
      if (document.activeElement === document.body) opener?.focus({ preventScroll: true });
    };
  }, []);
}
