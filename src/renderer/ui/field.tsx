import { Check, ChevronDown, Search } from 'lucide-react';
import { Select as RadixSelect } from 'radix-ui';
import { useState, type ComponentProps, type KeyboardEvent, type ReactElement, type ReactNode } from 'react';
import { steady } from './steady.tsx';

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string | null;
  children: ReactNode;
}

/** A control with its label above, and its hint or error below. */
export function Field({ label, hint, error, children }: FieldProps): ReactElement {
  return (
    <div className="field">
      <label>
        <span className="muted">{label}</span>
        {children}
      </label>
      {error ? (
        <span className="danger" role="alert">
          {error}
        </span>
      ) : (
        hint && <span className="muted">{hint}</span>
      )}
    </div>
  );
}

interface InputProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  onChange: (text: string) => void;
}

export function Input({ onChange, className = '', ...rest }: InputProps): ReactElement {
  return (
    <input
      className={`input ${className}`}
      spellCheck={false}
      onChange={(event) => onChange(event.target.value)}
      {...rest}
    />
  );
}

interface TextAreaProps extends Omit<ComponentProps<'textarea'>, 'onChange'> {
  onChange: (text: string) => void;
  /** For text that is mostly one line. Shift+Enter then begins another. */
  enterSubmits?: boolean;
}

/** It grows with its text. Ctrl+Enter submits its form. */
export function TextArea({ onChange, enterSubmits, ...rest }: TextAreaProps): ReactElement {
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    const submits = event.ctrlKey || event.metaKey || (enterSubmits && !event.shiftKey);
    if (event.key !== 'Enter' || !submits || event.nativeEvent.isComposing) return;
    event.preventDefault();
    event.currentTarget.form?.querySelector<HTMLElement>('[type=submit]')?.click();
  };
  return (
    <textarea
      className="input growing"
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={onKeyDown}
      {...rest}
    />
  );
}

export function SearchInput({ label, ...rest }: InputProps & { label: string }): ReactElement {
  return (
    <span className="search">
      <Search />
      <Input type="search" aria-label={label} placeholder={label} {...rest} />
    </span>
  );
}

interface CheckboxProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  onChange: (checked: boolean) => void;
}

/** Its children are its label. With `type="radio"` it is a radio button. */
export function Checkbox({ onChange, children, ...rest }: CheckboxProps): ReactElement {
  return (
    <label className="checkbox">
      <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...rest} />
      {children}
    </label>
  );
}

export interface Option<Value extends string> {
  readonly value: Value;
  readonly label: ReactNode;
}

interface SelectProps<Value extends string> {
  /** Its accessible name. */
  label: string;
  value: Value;
  /** No value may be the empty string. */
  options: readonly (Value | Option<Value>)[];
  onChange: (value: Value) => void;
  disabled?: boolean;
  width?: number;
}

export const Select = steady(PlainSelect) as typeof PlainSelect;

function PlainSelect<Value extends string>({
  label,
  value,
  options,
  onChange,
  disabled,
  width,
}: SelectProps<Value>): ReactElement {
  const items = options.map((option) => (typeof option === 'string' ? { value: option, label: option } : option));
  // Radix renders the items of a closed list too, so that typing on its button can choose one. That needs the focus.
  const [open, setOpen] = useState(false);
  const [focused, setFocused] = useState(false);
  // In a form, Radix reports an empty value when it is given one that is not among the rendered items.
  const choose = (chosen: Value): unknown => chosen && onChange(chosen);
  return (
    <RadixSelect.Root value={value} onValueChange={choose} open={open} onOpenChange={setOpen} disabled={disabled}>
      <RadixSelect.Trigger
        className="button button-default select"
        aria-label={label}
        style={{ width }}
        onFocus={() => setFocused(true)}
        onBlur={() => setFocused(false)}
      >
        <span className="truncate">{items.find((item) => item.value === value)?.label ?? label}</span>
        <ChevronDown />
      </RadixSelect.Trigger>
      <RadixSelect.Portal>
        <RadixSelect.Content className="popup menu" position="popper" sideOffset={4} collisionPadding={6}>
          <RadixSelect.Viewport>
            {(open || focused ? items : []).map((item) => (
              <RadixSelect.Item key={item.value} value={item.value} className="menu-item">
                <RadixSelect.ItemText>{item.label}</RadixSelect.ItemText>
                <RadixSelect.ItemIndicator className="menu-end">
                  <Check />
                </RadixSelect.ItemIndicator>
              </RadixSelect.Item>
            ))}
          </RadixSelect.Viewport>
        </RadixSelect.Content>
      </RadixSelect.Portal>
    </RadixSelect.Root>
  );
}
