import { X } from 'lucide-react';
import { Dialog as RadixDialog } from 'radix-ui';
import { useState, type ReactElement, type ReactNode, type SyntheticEvent } from 'react';
import { Button } from './button.tsx';
import { formatError } from './format.ts';
import { Banner } from './states.tsx';
import { useFocusReturn } from './use-focus-return.ts';

interface DialogProps {
  title: string;
  onClose: () => void;
  /** The main button, which Enter presses. The dialog closes when `run` succeeds, and otherwise shows why not. */
  action?: { label: string; run: () => unknown; disabled?: boolean; danger?: boolean };
  /** Further buttons, at the left of the footer. */
  footer?: ReactNode;
  width?: number;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, action, footer, width = 420, children }: DialogProps): ReactElement {
  const [error, setError] = useState<string | null>(null);
  const [busy, setBusy] = useState(false);
  useFocusReturn();
  const submit = async (event: SyntheticEvent): Promise<void> => {
    event.preventDefault();
    if (!action) return;
    setBusy(true);
    try {
      await action.run();
      onClose();
    } catch (failure) {
      setError(formatError(failure));
    }
    setBusy(false);
  };
  return (
    <RadixDialog.Root open onOpenChange={onClose}>
      <RadixDialog.Portal>
        <RadixDialog.Overlay className="scrim" />
        <RadixDialog.Content className="popup dialog" style={{ width }} aria-describedby={undefined}>
          <form onSubmit={(event) => void submit(event)}>
            <RadixDialog.Title className="dialog-title truncate">{title}</RadixDialog.Title>
            <div className="dialog-body stack scroll">
              {children}
              {error && <Banner tone="danger">{error}</Banner>}
            </div>
            {(action ?? footer) && (
              <footer className="row">
                {footer}
                <span className="grow" />
                <Button onClick={onClose}>{action ? 'Cancel' : 'Close'}</Button>
                {action && (
                  <Button
                    type="submit"
                    variant={action.danger ? 'danger' : 'primary'}
                    disabled={busy || action.disabled}
                  >
                    {action.label}
                  </Button>
                )}
              </footer>
            )}
          </form>
          <Button
            variant="quiet"
            icon={X}
            className="button-square dialog-close"
            aria-label="Close dialog"
            onClick={onClose}
          />
        </RadixDialog.Content>
      </RadixDialog.Portal>
    </RadixDialog.Root>
  );
}
