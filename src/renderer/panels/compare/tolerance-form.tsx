import { useState, type ReactElement } from 'react';
import type { ChannelComparison } from '../../../core/analysis/compare.ts';
import { tidy } from '../../../core/analysis/ticks.ts';
import { MAX_TIME_TOLERANCE_S, withTolerance, type Tolerances } from '../../../core/analysis/tolerance.ts';
import { workbench } from '../../hooks/workbench.ts';
import { attempt, Checkbox, Field, Input, Select } from '../../ui/index.ts';

const SCOPES = ['channel', 'group', 'all'] as const;

interface ToleranceFormProps {
  channel: ChannelComparison;
  tolerances: Tolerances;
}

/** Edits the saved tolerance of a channel, of its group or of every channel. A blank field inherits. */
export function ToleranceForm({ channel, tolerances }: ToleranceFormProps): ReactElement {
  const [scope, setScope] = useState<(typeof SCOPES)[number]>('channel');
  const group = `${channel.key.split('.')[0]}.*`;
  const pattern = { channel: channel.key, group, all: '*' }[scope];
  const labels = { channel: 'This channel', group, all: 'All channels' };
  const own = tolerances[pattern] ?? {};
  const inherited = scope === 'channel' ? channel.tolerance : undefined;
  const change = (fields: Tolerances[string]): void =>
    void attempt(() => workbench.compare.saveTolerances(withTolerance(tolerances, pattern, fields)));
  const amount = (
    field: 'absolute' | 'relative' | 'timeS',
    label: string,
    scale: number,
    max: number,
  ): ReactElement => (
    <Amount
      key={`${pattern} ${field}`}
      {...{ label, scale, max }}
      value={own[field]}
      inherited={inherited?.[field] ?? 0}
      onChange={(value) => change({ [field]: value })}
    />
  );
  return (
    <fieldset className="tolerance-form" aria-label="Tolerance">
      <Field label="Tolerance of">
        <Select
          label="Tolerance of"
          value={scope}
          options={SCOPES.map((value) => ({ value, label: labels[value] }))}
          onChange={setScope}
        />
      </Field>
      {amount('absolute', `± ${(scope === 'channel' && channel.unit) || 'value'}`, 1, Number.MAX_VALUE)}
      {amount('relative', '± %', 100, Number.MAX_VALUE)}
      {amount('timeS', '± time, s', 1, MAX_TIME_TOLERANCE_S)}
      <Checkbox
        checked={own.ignore ?? inherited?.ignore ?? false}
        onChange={(ignore) => change({ ignore: ignore || (own.ignore ? undefined : false) })}
      >
        Ignore
      </Checkbox>
    </fieldset>
  );
}

interface AmountProps {
  label: string;
  /** The shown number is the value times this. */
  scale: number;
  max: number;
  value: number | undefined;
  inherited: number;
  onChange: (value: number | undefined) => void;
}

function Amount({ label, scale, max, value, inherited, onChange }: AmountProps): ReactElement {
  const [text, setText] = useState(value === undefined ? '' : String(tidy(value * scale)));
  const isValid = (typed: string): boolean => Number(typed) >= 0 && Number(typed) <= max;
  const edit = (typed: string): void => {
    setText(typed);
    if (isValid(typed)) onChange(typed.trim() === '' ? undefined : tidy(Number(typed) / scale));
  };
  const remedy = max < Number.MAX_VALUE ? `0 to ${max}` : 'Such as 0.5';
  return (
    <Field label={label} error={isValid(text) ? null : remedy}>
      <Input inputMode="decimal" placeholder={String(tidy(inherited * scale))} value={text} onChange={edit} />
    </Field>
  );
}
