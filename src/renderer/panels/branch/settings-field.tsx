import { useId, useRef, useState, type KeyboardEvent, type ReactElement } from 'react';
import { flushSync } from 'react-dom';
import { settingText } from '../../../core/analysis/wording.ts';
import type { BranchKey } from '../../model/branch-plan.ts';
import { Field, formatValue } from '../../ui/index.ts';
import './branch.css';

const MAX_OFFERED = 5;

interface Offer {
  readonly line: string;
  readonly note: string;
}

interface SettingsFieldProps {
  lines: string;
  onChange: (lines: string) => void;
  keys: readonly BranchKey[];
}

/** Lines of `KEY=VALUE`. The line at the caret is completed from `keys`. */
export function SettingsField({ lines, onChange, keys }: SettingsFieldProps): ReactElement {
  const [field, listId] = [useRef<HTMLTextAreaElement>(null), useId()];
  const [caret, setCaret] = useState<number | null>(null);
  const [chosen, setChosen] = useState(0);
  const start = lines.slice(0, caret ?? 0).lastIndexOf('\n') + 1;
  const typed = lines.slice(start).split('\n')[0];
  const offers = caret === null ? [] : offersFor(typed.trim(), keys).slice(0, MAX_OFFERED);

  const take = ({ line }: Offer): void => {
    flushSync(() => {
      onChange(lines.slice(0, start) + line + lines.slice(start + typed.length));
      setChosen(0);
    });
    field.current!.setSelectionRange(start + line.length, start + line.length);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (offers.length === 0 || event.shiftKey) return;
    if (event.key === 'Enter' || event.key === 'Tab') take(offers[chosen] ?? offers[0]);
    else if (event.key === 'ArrowDown') setChosen((chosen + 1) % offers.length);
    else if (event.key === 'ArrowUp') setChosen((chosen || offers.length) - 1);
    else return;
    event.preventDefault();
  };
  return (
    <div className="settings-field">
      <Field label="Other changes" hint="One per line, such as link.delayMs=40. Type any part of a key to complete it.">
        <textarea
          ref={field}
          className="input mono"
          rows={3}
          spellCheck={false}
          value={lines}
          aria-autocomplete="list"
          aria-controls={offers.length > 0 ? listId : undefined}
          aria-activedescendant={offers.length > 0 ? `${listId}-${chosen}` : undefined}
          onChange={({ target }) => (onChange(target.value), setCaret(target.selectionStart), setChosen(0))}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
          onBlur={() => setCaret(null)}
          onKeyDown={onKeyDown}
        />
      </Field>
      {offers.length > 0 && (
        <ul id={listId} className="popup offers" role="listbox" aria-label="Completions">
          {offers.map((offer, index) => (
            <li
              key={offer.line}
              id={`${listId}-${index}`}
              className="list-row"
              role="option"
              aria-selected={index === chosen}
              onMouseDown={(event) => (event.preventDefault(), take(offer))}
            >
              <code className="grow truncate">{offer.line.replace(/=$/, '')}</code>
              <span className="muted truncate">{offer.note}</span>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function offersFor(typed: string, keys: readonly BranchKey[]): Offer[] {
  if (typed === '') return [];
  if (typed.includes('=')) {
    const { key, choices = [] } = keys.find((each) => typed.startsWith(`${each.key}=`)) ?? {};
    const offers = choices.map((choice) => ({ line: `${key}=${settingText(choice)}`, note: '' }));
    return offers.some(({ line }) => line === typed) ? [] : offers.filter(({ line }) => line.startsWith(typed));
  }
  const words = typed.toLowerCase().split(/\s+/);
  return keys
    .filter(({ key }) => words.every((word) => key.toLowerCase().includes(word)))
    .map(({ key, value, unit }) => ({
      line: `${key}=`,
      note: typeof value === 'number' ? formatValue(value, unit, 6) : settingText(value),
    }));
}
