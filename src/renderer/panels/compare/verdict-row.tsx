import type { ReactElement } from 'react';
import type { Place } from '../../../core/analysis/compare.ts';
import { signedFigure } from '../../../core/analysis/wording.ts';
import type { RunComparison } from '../../../protocol/compare.ts';
import { workbench } from '../../hooks/workbench.ts';
import { Checkbox, formatCount, Swatch } from '../../ui/index.ts';
import { RunName } from '../../widgets/run-name.tsx';
import { styleOf, type Lineup } from './lineup.ts';
import { PlaceLink, VerdictBadge } from './verdict.tsx';

interface VerdictRowProps {
  comparison: RunComparison;
  lineup: Lineup;
  /** Undefined where there is only one run to look at. */
  focused: boolean | undefined;
  onJump: (place: Place) => void;
}

export function VerdictRow({ comparison, lineup, focused, onJump }: VerdictRowProps): ReactElement {
  const { run, verdict, headline, firstDivergence, firstViolation, anchor } = comparison;
  const style = styleOf(lineup, run);
  const focus = (): void => workbench.compare.choose({ focusId: run.id });
  return (
    <li aria-current={focused} onClick={focus}>
      <div className="row">
        {focused !== undefined && (
          <Checkbox
            type="radio"
            name="focus"
            aria-label={`Details of ${style?.label}`}
            checked={focused}
            onChange={focus}
          />
        )}
        {style && <Swatch {...style} />}
        <RunName className="run-name" label={style?.label ?? ''} />
        <VerdictBadge verdict={verdict} />
        <strong className="selectable">{headline}</strong>
      </div>
      <div className="row findings muted">
        {firstDivergence && (
          <span>
            First differs at <PlaceLink place={firstDivergence} onJump={onJump} />
          </span>
        )}
        {firstViolation && firstViolation.step !== firstDivergence?.step && (
          <span>
            First outside at <PlaceLink place={firstViolation} onJump={onJump} />
          </span>
        )}
        {anchor && anchor.baselineStep + anchor.runStep > 0 && (
          <span>
            Offset {signedFigure(anchor.offsetS, 's')}: step {formatCount(anchor.runStep)} beside{' '}
            {formatCount(anchor.baselineStep)}
          </span>
        )}
      </div>
    </li>
  );
}
