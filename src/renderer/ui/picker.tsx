import { Command } from 'cmdk';
import type { ReactElement, ReactNode } from 'react';
import { attempt } from './toast.ts';
import { useFocusReturn } from './use-focus-return.ts';

export interface Choice {
  /** Unique within its group. */
  readonly label: string;
  readonly group: string;
  /** Shown after the label, and searched with it. */
  readonly detail?: string;
  readonly end?: ReactNode;
  readonly onSelect: () => unknown;
}

interface PickerProps {
  label: string;
  choices: readonly Choice[];
  onClose: () => void;
}

/** A searchable list in a dialog. Open for as long as it is rendered. */
export function Picker({ label, choices, onClose }: PickerProps): ReactElement {
  useFocusReturn();
  const choose = ({ onSelect }: Choice): void => {
    onClose();
    void attempt(onSelect);
  };
  return (
    <Command.Dialog
      open
      onOpenChange={onClose}
      label={label}
      filter={score}
      overlayClassName="scrim"
      contentClassName="popup dialog picker"
    >
      <Command.Input placeholder={label} />
      <Command.List>
        <Command.Empty className="muted padded">Nothing matches.</Command.Empty>
        {[...Map.groupBy(choices, (choice) => choice.group)].map(([group, members]) => (
          <Command.Group key={group} heading={group}>
            {members.map((choice) => (
              <Command.Item
                key={choice.label}
                className="menu-item"
                value={`${choice.label} ${group}`}
                keywords={[choice.detail ?? '']}
                onSelect={() => choose(choice)}
              >
                <span>{choice.label}</span>
                <span className="muted truncate">{choice.detail}</span>
                <span className="menu-end">{choice.end}</span>
              </Command.Item>
            ))}
          </Command.Group>
        ))}
      </Command.List>
    </Command.Dialog>
  );
}

/**
 * Every word must appear, and a label that begins as typed comes first. Fuzzy matching would find nearly anything in a
 * long description.
 */
function score(value: string, search: string, keywords: string[] = []): number {
  const words = search.toLowerCase().split(/\s+/);
  const hasAll = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  if (value.toLowerCase().startsWith(search.toLowerCase())) return 1;
  return hasAll(value) ? 0.7 : hasAll([value, ...keywords].join(' ')) ? 0.4 : 0;
}
