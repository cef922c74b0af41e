import { useRef, useState, type ReactElement } from 'react';
import type { Chart, Signal } from '../../../core/analysis/chart-layout.ts';
import { compileDerived } from '../../../core/analysis/derived.ts';
import { InputError } from '../../../core/errors.ts';
import { didYouMean } from '../../../core/suggest.ts';
import { useChannels } from '../../hooks/runs.ts';
import { workbench } from '../../hooks/workbench.ts';
import { withTraces, type Channels } from '../../model/chart-edits.ts';
import { Button, Dialog, Field, Input } from '../../ui/index.ts';

const MAX_COMPLETIONS = 6;

interface DeriveDialogProps {
  /** Where it goes. Without it, it gets a chart of its own. */
  chart?: Chart;
  /** What to begin with. */
  from?: Signal;
  /** The key of the signal that is being edited. */
  replaces?: string;
  onClose: () => void;
}

/** The unit is that of its signals, where it only adds, subtracts or averages those of one unit. */
function check(key: string, channels: Channels): string | undefined {
  const { names } = compileDerived(key, 1);
  const unknown = names.find((name) => !channels.has(name) && !name.startsWith('state.'));
  if (unknown) throw new InputError(`No shown run has a signal "${unknown}". ${didYouMean(unknown, channels.keys())}`);
  const units = new Set(names.map((name) => channels.get(name)?.unit));
  const plain = key.slice(1).replace(/\b(abs|min|max|hypot|movingMean)\(/g, '(');
  const keepsUnit = !/[^-+\w\s.,()]|\w\s*\(/.test(plain);
  return keepsUnit && units.size === 1 ? [...units][0] : undefined;
}

export function DeriveDialog({ chart, from, replaces, onClose }: DeriveDialogProps): ReactElement {
  const channels = useChannels();
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState(from?.key.slice(1) ?? '');
  const [label, setLabel] = useState(from?.label ?? '');
  const [unit, setUnit] = useState(from?.unit ?? '');
  const [caret, setCaret] = useState(0);

  const word = /[a-z][\w.]*$/i.exec(text.slice(0, caret))?.[0] ?? '';
  const matches = [...channels.keys()].filter((key) => key.toLowerCase().includes(word.toLowerCase()));
  const completions = word && !channels.has(word) ? matches.slice(0, MAX_COMPLETIONS) : [];
  const complete = (key: string): void => {
    const field = input.current!;
    field.setRangeText(key, caret - word.length, caret, 'end');
    field.focus();
    setText(field.value);
    setCaret(field.selectionEnd!);
  };

  const run = (): void => {
    const key = `=${text.trim()}`;
    const implied = check(key, channels);
    const signal = { key, label: label.trim() || undefined, unit: unit.trim() || implied };
    if (!chart || !replaces) return workbench.charts.addSignal(chart, signal);
    const others = chart.traces.filter((trace) => trace.key === replaces || trace.key !== key);
    const traces = others.map((trace) => (trace.key === replaces ? { ...trace, ...signal } : trace));
    workbench.charts.change(chart, withTraces(chart, traces));
  };
  return (
    <Dialog
      title="Derive a signal"
      width={560}
      onClose={onClose}
      action={{ label: replaces ? 'Apply' : 'Chart it', run }}
    >
      <Field label="Expression">
        <Input
          ref={input}
          className="expression"
          value={text}
          placeholder="dbw.steeringCmdDeg - dbw.steeringDeg"
          onChange={setText}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionEnd ?? 0)}
          onKeyDown={(event) => {
            if (event.key !== 'Tab' || event.shiftKey || completions.length === 0) return;
            event.preventDefault();
            complete(completions[0]);
          }}
        />
      </Field>
      <div className="completions">
        {completions.map((key) => (
          <Button key={key} variant="link" title={channels.get(key)?.meaning} onClick={() => complete(key)}>
            {key}
          </Button>
        ))}
        {completions.length === 0 && (
          <span className="muted">
            As in a measure, with <code>rate(x)</code>, <code>movingMean(x, seconds)</code> and <code>integral(x)</code>{' '}
            besides. Type part of a signal's name, and Tab completes it.
          </span>
        )}
      </div>
      <div className="row">
        <Field label="Name">
          <Input value={label} onChange={setLabel} placeholder="The expression" maxLength={200} />
        </Field>
        <Field label="Unit">
          <Input value={unit} onChange={setUnit} maxLength={20} />
        </Field>
      </div>
    </Dialog>
  );
}
