import { X } from 'lucide-react';
import { Toast } from 'radix-ui';
import { useEffect, useRef, type ReactElement } from 'react';
import { attempt, Banner, Button } from '../ui/index.ts';
import { dismissToast, useToasts, type Toast as Message } from '../ui/toast.ts';

const BRIEF_MS = 4000;
const LONG_MS = 12_000;

export function Toasts(): ReactElement {
  const toasts = useToasts();
  return (
    <Toast.Provider label="Message" swipeDirection="left" duration={Infinity}>
      {toasts.map((toast) => (
        <OneToast key={toast.id} toast={toast} />
      ))}
      <Toast.Viewport className="toasts" label="Messages ({hotkey})" />
    </Toast.Provider>
  );
}

function OneToast({ toast }: { toast: Message }): ReactElement {
  const { text, tone, lasting, action, alternative } = toast;
  const element = useRef<HTMLLIElement>(null);
  // Radix's own timers stay paused for good once a toast has been closed under the pointer.
  useEffect(() => {
    if (lasting) return;
    const expire = (): unknown => element.current?.matches(':hover, :focus-within') || dismissToast(toast);
    const timer = setInterval(expire, action || tone === 'danger' ? LONG_MS : BRIEF_MS);
    return () => clearInterval(timer);
  }, [toast, lasting, action, tone]);

  const dismiss = (
    <Toast.Close asChild>
      <Button variant="link" icon={X} aria-label="Dismiss" />
    </Toast.Close>
  );
  return (
    <Toast.Root ref={element} className="popup" onOpenChange={() => dismissToast(toast)}>
      <Banner tone={tone} action={dismiss}>
        <span>{text}</span> {action && <Choice {...action} />}
        {alternative && (
          <>
            {' or '}
            <Choice {...alternative} />
          </>
        )}
      </Banner>
    </Toast.Root>
  );
}

function Choice({ label, run }: NonNullable<Message['action']>): ReactElement {
  return (
    <Toast.Close asChild>
      <Button variant="link" onClick={() => void attempt(run)}>
        {label}
      </Button>
    </Toast.Close>
  );
}
