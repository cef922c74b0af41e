import type { ReactElement } from 'react';

/** A run's label, as in "Hitch #9". A long name gives way before the number, which may be all that tells two runs apart. */
export function RunName({ label, className = '' }: { label: string; className?: string }): ReactElement {
  const [, name, number] = /^(.*?)( #\d+)?$/s.exec(label)!;
  return (
    <span className={`row ${className}`} style={{ gap: 0 }} title={label}>
      <span className="truncate">{name}</span>
      <span style={{ whiteSpace: 'pre' }}>{number}</span>
    </span>
  );
}
