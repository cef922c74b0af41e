/** What the forms of a sweep, a margin and a hunt have in common. */
import type { LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode, SyntheticEvent } from 'react';
import type { TaskKind } from '../../../protocol/compare.ts';
import { useTask } from '../../hooks/runs.ts';
import { useSlice } from '../../hooks/workbench.ts';
import { Button, Input } from '../../ui/index.ts';
import { KeyInput } from './key-input.tsx';

export function SearchForm({
  label,
  onSubmit,
  children,
}: {
  label: string;
  onSubmit(): unknown;
  children: ReactNode;
}): ReactElement {
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    onSubmit();
  };
  return (
    <form className="search-form" aria-label={label} onSubmit={submit}>
      {children}
    </form>
  );
}

export function FormRow({ label, children }: { label: string; children: ReactNode }): ReactElement {
  return (
    <div className="row">
      <span className="muted form-label">{label}</span>
      {children}
    </div>
  );
}

interface Range {
  readonly key: string;
  readonly low: string;
  readonly high: string;
}

interface RangeProps {
  readonly range: Range;
  /** From 1, in a form that may have several. */
  readonly number?: number;
  readonly exampleHigh: string;
  onChange(range: Range): void;
}

export function RangeInputs({ range, number, exampleHigh, onChange }: RangeProps): ReactElement {
  const named = (label: string): string => (number ? `${label} ${number}` : label);
  const end = (side: 'low' | 'high', label: string, example: string): ReactElement => (
    <>
      <span className="muted">{label.toLowerCase()}</span>
      <Input
        className="grow mono"
        aria-label={named(label)}
        placeholder={example}
        value={range[side]}
        onChange={(text) => onChange({ ...range, [side]: text })}
      />
    </>
  );
  return (
    <>
      <KeyInput
        label={named('Key')}
        example="link.outages[0].ms"
        value={range.key}
        onChange={(key) => onChange({ ...range, key })}
      />
      {end('low', 'From', '0')}
      {end('high', 'To', exampleHigh)}
    </>
  );
}

interface Typed {
  readonly value: string;
  onChange(text: string): void;
}

export function CriterionRow(typed: Typed): ReactElement {
  return (
    <FormRow label="While">
      <Input
        className="grow mono"
        aria-label="Criterion"
        placeholder="expect, timeouts, or stop.distanceM<=9"
        {...typed}
      />
    </FormRow>
  );
}

interface StartProps {
  readonly task: TaskKind;
  readonly count: Typed & { readonly label: string };
  readonly icon: LucideIcon;
  readonly action: string;
  readonly isFilledIn?: boolean;
  readonly children?: ReactNode;
}

/** The last row: how many, of which scenario, and the button. */
export function StartRow({
  task,
  count: { label, ...typed },
  icon,
  action,
  isFilledIn = true,
  children,
}: StartProps): ReactElement {
  const isRunning = useTask(task).progress !== null;
  const check = useSlice('draft', (state) => state.check);
  return (
    <FormRow label={label}>
      <Input className="seeds-input" aria-label={label} inputMode="numeric" {...typed} />
      {children}
      {check?.problems.length ? (
        <span className="danger truncate grow">Mend the scenario in the editors first.</span>
      ) : (
        <span className="muted truncate grow">Of “{check?.scenario?.name ?? '…'}”, as it stands in the editors</span>
      )}
      <Button type="submit" variant="primary" icon={icon} disabled={isRunning || !check?.scenario || !isFilledIn}>
        {action}
      </Button>
    </FormRow>
  );
}
