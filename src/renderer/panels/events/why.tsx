import { ArrowLeft, GitBranch } from 'lucide-react';
import type { ReactElement } from 'react';
import { EVENT_KINDS, type RunEvent } from '../../../core/kernel/events.ts';
import { useCursor, useRunVersion } from '../../hooks/runs.ts';
import { useQuery } from '../../hooks/use-query.ts';
import { workbench } from '../../hooks/workbench.ts';
import { Badge, Button, formatCount, IconButton, moveAmongRows } from '../../ui/index.ts';

/** Where the cure does not say where it was tried from, a branch begins this many steps before the first fact, so that the frame which holds the fault is not yet read. */
const LEAD_STEPS = 12;

interface WhyProps {
  runId: string;
  event: RunEvent;
  onBack: () => void;
}

/** The explanation of a timeout or a hidden silence: its cause, the facts in order, and the cure. */
export function Why({ runId, event: asked, onBack }: WhyProps): ReactElement {
  // The explanation of a silence that is still going on grows with it.
  const latest = useQuery(
    'data.events',
    { runId, from: asked.step, to: asked.step },
    { version: useRunVersion(runId), intervalMs: 500 },
  );
  const event = latest.data?.events.find(({ index }) => index === asked.index) ?? asked;
  const { cause, text, facts, cure, needed = [cause], trials = [] } = event.why!;
  const cursor = useCursor();
  const before = cure.step ?? Math.max(0, Math.min(event.step, ...facts.map(({ step }) => step)) - LEAD_STEPS);
  return (
    <section className="pane" aria-label="Why">
      <div className="toolbar why-bar">
        <IconButton label="Back to the events" icon={ArrowLeft} side="top" onClick={onBack} autoFocus />
        <strong className="grow truncate">
          {EVENT_KINDS[event.kind]} at step {formatCount(event.step)}
        </strong>
        <Badge tone="danger">Cause: {needed.join(' + ')}</Badge>
      </div>
      <div className="grow scroll why">
        <p className="selectable">{text}</p>
        <ol onKeyDown={moveAmongRows}>
          {facts.map((fact) => (
            <li key={`${fact.step} ${fact.text}`}>
              <button
                type="button"
                className="list-row fact"
                aria-current={fact.step === cursor}
                onClick={() => workbench.view.jumpTo(fact.step)}
              >
                <span className="fact-step">{formatCount(fact.step)}</span>
                <span>{fact.text}</span>
              </button>
            </li>
          ))}
        </ol>
        {trials.length > 0 && (
          <ul className="trials selectable" aria-label="Trials">
            {trials.map((trial) => (
              <li key={trial.text}>
                {trial.text}: <strong>{trial.timesOut ? 'still times out' : 'no timeout'}</strong>
              </li>
            ))}
          </ul>
        )}
      </div>
      <div className="row cure">
        <p className="grow selectable">{cure.text}</p>
        {Object.keys(cure.settings).length > 0 && (
          <Button
            icon={GitBranch}
            onClick={() => workbench.layout.openDialog('run.branch', { step: before, settings: cure.settings })}
          >
            Try it
          </Button>
        )}
      </div>
    </section>
  );
}
