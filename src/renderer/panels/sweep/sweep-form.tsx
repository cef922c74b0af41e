import { Play, Plus, X } from 'lucide-react';
import type { ReactElement, SyntheticEvent } from 'react';
import { countVariants, parseAxis, parseSeeds, planAxes } from '../../../core/analysis/sweep-plan.ts';
import { messageOf } from '../../../core/errors.ts';
import { useTask } from '../../hooks/runs.ts';
import { useSlice, workbench } from '../../hooks/workbench.ts';
import type { SweepState } from '../../model/sweep.ts';
import { Button, IconButton, Input, plural } from '../../ui/index.ts';
import { DraftName } from './draft-name.tsx';
import { KeyInput } from './key-input.tsx';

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
  const busy = useTask('sweep').progress !== null;
  const runnable = useSlice('draft', ({ check }) => Boolean(check?.scenario));
  const plan = planOf(state);
  const setAxes = (edited: SweepState['axes']): void => workbench.sweep.choose({ axes: edited });
  const submit = (event: SyntheticEvent): void => {
    event.preventDefault();
    if ('problem' in plan) return;
    void workbench.sweep.start({ vary: plan.vary, seeds: plan.seeds, name: name.trim() || undefined });
  };
  return (
    <form className="search-form" aria-label="New sweep" onSubmit={submit}>
      {axes.map((axis, index) => (
        <div key={index} className="row">
          <span className="muted form-label">{index === 0 ? 'Vary' : 'and'}</span>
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
        </div>
      ))}
      <div className="row">
        <span className="muted form-label">Seeds</span>
        <Input
          className="seeds-input"
          aria-label="Seeds"
          inputMode="numeric"
          value={seeds}
          onChange={(text) => workbench.sweep.choose({ seeds: text })}
        />
        <Input
          className="sweep-name"
          aria-label="Name of the sweep"
          placeholder="Name (optional)"
          maxLength={200}
          value={name}
          onChange={(text) => workbench.sweep.choose({ name: text })}
        />
        <DraftName />
        <Button type="submit" variant="primary" icon={Play} disabled={busy || !runnable || 'problem' in plan}>
          {'problem' in plan ? 'Sweep' : `Sweep ${plural(plan.runs, 'run')}`}
        </Button>
      </div>
      {'problem' in plan && plan.problem && (
        <p className="danger" role="alert">
          {plan.problem}
        </p>
      )}
    </form>
  );
}
