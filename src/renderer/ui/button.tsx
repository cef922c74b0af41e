import type { LucideIcon } from 'lucide-react';
import { Tooltip as RadixTooltip } from 'radix-ui';
import type { ComponentProps, ReactElement, ReactNode } from 'react';
import { keyCaps } from './keys.ts';

export function Keys({ accelerator }: { accelerator: string }): ReactElement {
  return (
    <span className="keys">
      {keyCaps(accelerator).map((cap) => (
        <kbd key={cap}>{cap}</kbd>
      ))}
    </span>
  );
}

interface TooltipProps {
  text: ReactNode;
  accelerator?: string;
  side?: 'bottom' | 'right';
  children: ReactElement;
}

export function Tooltip({ text, accelerator, side = 'bottom', children }: TooltipProps): ReactElement {
  return (
    <RadixTooltip.Root>
      {/* Focus also comes back from a closed dialog, which is no reason for a tip. */}
      <RadixTooltip.Trigger asChild onFocus={(event) => event.relatedTarget ?? event.preventDefault()}>
        {children}
      </RadixTooltip.Trigger>
      <RadixTooltip.Portal>
        <RadixTooltip.Content className="popup tooltip" side={side} sideOffset={4} collisionPadding={6}>
          {text}
          {accelerator && <Keys accelerator={accelerator} />}
        </RadixTooltip.Content>
      </RadixTooltip.Portal>
    </RadixTooltip.Root>
  );
}

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'default' | 'primary' | 'quiet' | 'danger' | 'link';
  icon?: LucideIcon;
  /** Makes it a toggle. */
  pressed?: boolean;
}

export function Button({
  variant = 'default',
  icon: Icon,
  pressed,
  className = '',
  children,
  ...rest
}: ButtonProps): ReactElement {
  return (
    <button type="button" className={`button button-${variant} ${className}`} aria-pressed={pressed} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export interface IconButtonProps extends ButtonProps {
  /** Its tooltip and accessible name. */
  label: string;
  accelerator?: string;
}

export function IconButton({ label, accelerator, children, ...rest }: IconButtonProps): ReactElement {
  return (
    <Tooltip text={label} accelerator={accelerator}>
      <Button variant="quiet" aria-label={label} className={children ? '' : 'button-square'} {...rest}>
        {children}
      </Button>
    </Tooltip>
  );
}
