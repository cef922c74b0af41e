import { X } from 'lucide-react';
import { Toast } from 'radix-ui';
import type { ReactElement } from 'react';
import { attempt, Banner, Button } from '../ui/index.ts';
import { dismissToast, useToasts } from '../ui/toast.ts';

const BRIEF_MS = 4000;
const LONG_MS = 12_000;

export function Toasts(): ReactElement {
  const { toasts } = useToasts();
  return (
    <Toast.Provider label="Message" swipeDirection="left">
      {toasts.map((toast) => {
        const { id, text, tone, lasting, action } = toast;
        const dismiss = (
          <Toast.Close asChild>
            <Button variant="link" icon={X} aria-label="Dismiss" />
          </Toast.Close>
        );
        return (
          <Toast.Root
            key={id}
            className="popup"
            duration={lasting ? Infinity : action || tone === 'danger' ? LONG_MS : BRIEF_MS}
            onOpenChange={() => dismissToast(toast)}
          >
            <Banner tone={tone} action={dismiss}>
              <span>{text}</span>{' '}
              {action && (
                <Toast.Close asChild>
                  <Button variant="link" onClick={() => void attempt(action.run)}>
                    {action.label}
                  </Button>
                </Toast.Close>
              )}
            </Banner>
          </Toast.Root>
        );
      })}
      <Toast.Viewport className="toasts" label="Messages ({hotkey})" />
    </Toast.Provider>
  );
}
