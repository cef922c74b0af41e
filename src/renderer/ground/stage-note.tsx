import type { ReactElement } from 'react';

interface StageNoteProps {
  /** It takes the place of the lines. */
  warning: string | undefined;
  /** Those that are empty are left out. */
  lines: readonly (string | false | null)[];
}

/** A card in the corner of the picture, for as long as there is something to say. */
export function StageNote({ warning, lines }: StageNoteProps): ReactElement | null {
  const text = warning ?? lines.filter(Boolean).join('\n');
  if (!text) return null;
  return (
    <p className={`stage-card stage-note ${warning ? 'warning' : ''}`} role={warning && 'alert'}>
      {text}
    </p>
  );
}
