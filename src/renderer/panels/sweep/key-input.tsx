import { ListFilter } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { resolvedValues } from '../../../core/analysis/resolved.ts';
import { settingText } from '../../../core/analysis/wording.ts';
import { useSlice } from '../../hooks/workbench.ts';
import { IconButton, Input, Picker, type Choice } from '../../ui/index.ts';

interface KeyInputProps {
  label: string;
  example: string;
  value: string;
  onChange: (key: string) => void;
}

/** A `--set` key, typed or picked from those of the scenario in the editors. */
export function KeyInput({ label, example, value, onChange }: KeyInputProps): ReactElement {
  const [picking, setPicking] = useState(false);
  const check = useSlice('draft', (state) => state.check);
  const choices = (): Choice[] =>
    [...(check?.scenario ? resolvedValues(check.scenario, check.parameters) : [])].map(([key, present]) => ({
      label: key,
      group: key.startsWith('polaris.') ? 'Vehicle parameters' : 'Scenario',
      end: settingText(present),
      onSelect: () => onChange(key),
    }));
  return (
    <span className="row key-input">
      <Input className="grow mono" aria-label={label} placeholder={example} value={value} onChange={onChange} />
      <IconButton
        label="Browse the keys"
        icon={ListFilter}
        disabled={!check?.scenario}
        onClick={() => setPicking(true)}
      />
      {picking && <Picker label="Find a key" choices={choices()} onClose={() => setPicking(false)} />}
    </span>
  );
}
