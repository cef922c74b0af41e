import type { ReactElement } from 'react';
import { VERDICTS, type Place, type Verdict } from '../../../core/analysis/compare.ts';
import { Badge, Button, formatCount, type Tone } from '../../ui/index.ts';

const TONES: Record<Verdict, Tone> = {
  identical: 'good',
  within: 'accent',
  incomparable: 'warning',
  outside: 'danger',
};

export function VerdictBadge({ verdict, short }: { verdict: Verdict; short?: boolean }): ReactElement {
  return <Badge tone={TONES[verdict]}>{short ? VERDICTS[verdict].replace(' tolerance', '') : VERDICTS[verdict]}</Badge>;
}

export function PlaceLink({ place, onJump }: { place: Place; onJump: (place: Place) => void }): ReactElement {
  return (
    <Button
      variant="link"
      onClick={(event) => {
        event.stopPropagation();
        onJump(place);
      }}
    >
      step {formatCount(place.step)}, {place.channel}
    </Button>
  );
}
