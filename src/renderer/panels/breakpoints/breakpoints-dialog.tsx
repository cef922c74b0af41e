import { ChevronLeft, ChevronRight, Plus, Trash2 } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { EVENT_KINDS, type Condition, type EventKind } from '../../../core/kernel/events.ts';
import type { Direction } from '../../../protocol/data.ts';
import { closeDialog } from '../../hooks/commands.ts';
import { useActiveRunId, useCursor } from '../../hooks/runs.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import { CROSSING_OPTIONS, describeCondition, type Breakpoint } from '../../model/breakpoints.ts';
import {
  attempt,
  Button,
  Checkbox,
  Dialog,
  formatCount,
  IconButton,
  Input,
  moveAmongRows,
  Select,
} from '../../ui/index.ts';

export function BreakpointsDialog(): ReactElement {
  const { breakpoints } = useSlice('breakpoints');
  const footer = <span className="muted">The cursor is at step {formatCount(useCursor())}.</span>;
  return (
    <Dialog title="Breakpoints and search" onClose={closeDialog} footer={footer} width={580}>
      <p className="muted">
        A ticked condition pauses the simulation on the exact step. The arrows search the open run.
      </p>
      <NewCondition />
      <ul aria-label="Conditions" onKeyDown={moveAmongRows}>
        {breakpoints.map((breakpoint) => (
          <ConditionRow key={describeCondition(breakpoint.condition)} {...breakpoint} />
        ))}
      </ul>
      {breakpoints.length === 0 && <p className="muted">There are no conditions. Add one above.</p>}
    </Dialog>
  );
}

function ConditionRow({ condition, armed }: Breakpoint): ReactElement {
  const runId = useActiveRunId();
  const find = (direction: Direction) => () => void attempt(() => workbench.transport.findMatch(condition, direction));
  return (
    <li className="list-row">
      <Checkbox checked={armed} onChange={(checked) => workbench.breakpoints.arm(condition, checked)}>
        {describeCondition(condition)}
      </Checkbox>
      <span className="grow" />
      <IconButton label="Find previous" icon={ChevronLeft} disabled={!runId} onClick={find('backward')} />
      <IconButton label="Find next" icon={ChevronRight} disabled={!runId} onClick={find('forward')} />
      <IconButton label="Remove" icon={Trash2} onClick={() => workbench.breakpoints.remove(condition)} />
    </li>
  );
}

const KINDS = [
  { value: 'event', label: 'On an event' },
  { value: 'crossing', label: 'On a value' },
  { value: 'step', label: 'At a step' },
] as const;
const EVENTS = Object.entries(EVENT_KINDS).map(([value, label]) => ({ value: value as EventKind, label }));

function NewCondition(): ReactElement {
  const runId = useActiveRunId();
  const channels = useSlice('signals', ({ byRun }) => byRun.get(runId ?? '')) ?? [];
  const [kind, setKind] = useState<Condition['kind']>('event');
  const [event, setEvent] = useState<EventKind>('repeat');
  const [channel, setChannel] = useState('');
  const [direction, setDirection] = useState(CROSSING_OPTIONS[0].value);
  const [text, setText] = useState('');

  const number = text.trim() === '' ? NaN : Number(text);
  const known = channels.find(({ key }) => key === channel);
  const conditions: Record<Condition['kind'], Condition | null> = {
    event: { kind: 'event', event },
    step: Number.isSafeInteger(number) && number >= 0 ? { kind: 'step', step: number } : null,
    crossing: known && Number.isFinite(number) ? { kind: 'crossing', channel, threshold: number, direction } : null,
  };
  const condition = conditions[kind];

  const lack = (): string => {
    if (kind === 'step') return 'Write a step as a whole number, such as 1204.';
    if (!known) return 'Choose a channel from the list. Typing narrows it.';
    return `Write a number${known.unit ? `, in ${known.unit}` : ''}.`;
  };

  const fields = (
    <div className="row">
      <Select label="Kind of condition" value={kind} options={KINDS} onChange={setKind} width={108} />
      {kind === 'event' && <Select label="Event" value={event} options={EVENTS} onChange={setEvent} width={160} />}
      {kind === 'step' && <Input aria-label="Step" placeholder="Step" value={text} onChange={setText} />}
      {kind === 'crossing' && (
        <>
          <Input
            aria-label="Channel"
            placeholder="Channel"
            className="grow"
            list="channels"
            value={channel}
            onChange={setChannel}
          />
          <datalist id="channels">
            {channels.map(({ key }) => (
              <option key={key} value={key} />
            ))}
          </datalist>
          <Select label="Direction" value={direction} options={CROSSING_OPTIONS} onChange={setDirection} width={102} />
          <Input aria-label="Threshold" placeholder={known?.unit || 'Value'} size={5} value={text} onChange={setText} />
        </>
      )}
      <Button
        type="submit"
        icon={Plus}
        disabled={!condition}
        onClick={() => workbench.breakpoints.arm(condition!, true)}
      >
        Add
      </Button>
    </div>
  );
  return (
    <div className="field">
      {fields}
      {!condition && <span className="muted">{lack()}</span>}
    </div>
  );
}
