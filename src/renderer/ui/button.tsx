import type { LucideIcon } from 'lucide-react';
import { Tooltip as RadixTooltip } from 'radix-ui';
import type { ComponentProps, FocusEvent, ReactElement, ReactNode } from 'react';
import { keyCaps } from './keys.ts';
import { steady } from './steady.tsx';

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
  side?: 'top' | 'bottom' | 'right';
  children: ReactElement;
}

/** The focus also comes back from a closed dialog, or is placed by a panel that opens. Neither is a reason for a tip. */
function isTabbedTo({ relatedTarget }: FocusEvent): boolean {
  return relatedTarget !== null && document.documentElement.hasAttribute('data-tabbing');
}

export function Tooltip({ text, accelerator, side = 'bottom', children }: TooltipProps): ReactElement {
  return (
    <RadixTooltip.Root>
      <RadixTooltip.Trigger asChild onFocus={(event) => isTabbedTo(event) || event.preventDefault()}>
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
  /** Where the tooltip goes, if it would cover something below. */
  side?: TooltipProps['side'];
}

export const IconButton = steady(function IconButton({
  label,
  accelerator,
  side,
  children,
  ...rest
}: IconButtonProps): ReactElement {
  return (
    <Tooltip text={label} accelerator={accelerator} side={side}>
      <Button variant="quiet" aria-label={label} className={children ? '' : 'button-square'} {...rest}>
        {children}
      </Button>
    </Tooltip>
  );
});
