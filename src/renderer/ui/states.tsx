/** What a panel shows in place of its content, or beside it. */
import { CircleAlert, CircleCheck, Info, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { Button } from './button.tsx';

export type Tone = 'neutral' | 'accent' | 'good' | 'warning' | 'danger';

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  /** What to do about it. */
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps): ReactElement {
  return (
    <div className="state">
      {Icon && <Icon />}
      <strong>{title}</strong>
      {children && <p className="muted selectable">{children}</p>}
      {action}
    </div>
  );
}

/** Fades in late, so that a quick answer shows no flash. */
export function Loading({ label = 'Loading…' }: { label?: string }): ReactElement {
  return (
    <div className="state loading muted" role="status">
      {label}
    </div>
  );
}

interface ErrorStateProps {
  title?: string;
  error: Error | string;
  onRetry?: () => void;
}

export function ErrorState({ title = 'This could not be shown', error, onRetry }: ErrorStateProps): ReactElement {
  return (
    <EmptyState icon={CircleAlert} title={title} action={onRetry && <Button onClick={onRetry}>Try again</Button>}>
      <span role="alert">{typeof error === 'string' ? error : error.message}</span>
    </EmptyState>
  );
}

interface ToneProps {
  tone?: Tone;
  children: ReactNode;
}

export function Banner({ tone = 'neutral', children, action }: ToneProps & { action?: ReactNode }): ReactElement {
  const Icon = ICONS[tone];
  return (
    <div className={`banner tone-${tone}`} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon />
      <div className="grow selectable">{children}</div>
      {action}
    </div>
  );
}

export function Badge({ tone = 'neutral', children }: ToneProps): ReactElement {
  return <span className={`badge tone-${tone}`}>{children}</span>;
}
