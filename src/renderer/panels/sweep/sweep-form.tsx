import { Play, Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { countVariants, parseAxis, parseSeeds, planAxes } from '../../../core/analysis/sweep-plan.ts';
import { messageOf } from '../../../core/errors.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import type { SweepState } from '../../model/sweep.ts';
import { IconButton, Input, plural } from '../../ui/index.ts';
import { KeyInput } from './key-input.tsx';
import { FormRow, SearchForm, StartRow } from './search-form.tsx';

const MAX_KEYS = 6;

type Plan = { vary: string[]; seeds: number | undefined; runs: number } | { problem: string | null };

/** A form that is only partly filled in has no problem yet. */
function planOf({ axes, seeds: seedsText }: SweepState): Plan {
  const filled = axes.filter(({ key, values }) => key.trim() || values.trim());
  if (filled.some(({ key, values }) => !key.trim() || !values.trim())) return { problem: null };
  try {
    const vary = filled.map(({ key, values }) => `${key}=${values}`);
    const count = parseSeeds(seedsText || '1');
    if (vary.length === 0 && count === 1) return { problem: null };
    const seeds = count > 1 ? count : undefined;
    return { vary, seeds, runs: countVariants(planAxes(vary.map(parseAxis), seeds, 0)) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

export function SweepForm(): ReactElement {
  const state = useSlice('sweep');
  const { axes, seeds, name } = state;
  const plan = planOf(state);
  const setAxes = (edited: SweepState['axes']): void => workbench.sweep.choose({ axes: edited });
  const submit = (): void => {
    if ('problem' in plan) return;
    void workbench.sweep.start({ vary: plan.vary, seeds: plan.seeds, name: name.trim() || undefined });
  };
  return (
    <SearchForm label="New sweep" onSubmit={submit}>
      {axes.map((axis, index) => (
        <FormRow key={index} label={index === 0 ? 'Vary' : 'and'}>
          <KeyInput
            label={`Key ${index + 1}`}
            example="link.delayMs"
            value={axis.key}
            onChange={(key) => setAxes(axes.with(index, { ...axis, key }))}
          />
          <span className="muted">over</span>
          <Input
            className="grow mono"
            aria-label={`Values ${index + 1}`}
            placeholder="0, 20, 40  or  0..100:20"
            value={axis.values}
            onChange={(values) => setAxes(axes.with(index, { ...axis, values }))}
          />
          {index === 0 ? (
            <IconButton
              label="Vary another key"
              icon={Plus}
              disabled={axes.length >= MAX_KEYS}
              onClick={() => setAxes([...axes, { key: '', values: '' }])}
            />
          ) : (
            <IconButton label={`Remove key ${index + 1}`} icon={X} onClick={() => setAxes(axes.toSpliced(index, 1))} />
          )}
        </FormRow>
      ))}
      <StartRow
        task="sweep"
        count={{ label: 'Seeds', value: seeds, onChange: (text) => workbench.sweep.choose({ seeds: text }) }}
        icon={Play}
        action={'problem' in plan ? 'Sweep' : `Sweep ${plural(plan.runs, 'run')}`}
        isFilledIn={!('problem' in plan)}
      >
        <Input
          className="sweep-name"
          aria-label="Name of the sweep"
          placeholder="Name (optional)"
          maxLength={200}
          value={name}
          onChange={(text) => workbench.sweep.choose({ name: text })}
        />
      </StartRow>
      {'problem' in plan && plan.problem && (
        <p className="danger" role="alert">
          {plan.problem}
        </p>
      )}
    </SearchForm>
  );
}
