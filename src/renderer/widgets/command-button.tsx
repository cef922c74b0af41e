import type { ReactElement } from 'react';
import type { CommandId } from '../../protocol/commands.ts';
import { useCommandItem } from '../hooks/commands.ts';
import { IconButton, type IconButtonProps } from '../ui/index.ts';

/** A button for a user command, with the command's label and key as its tooltip. */
export function CommandButton({ command, ...rest }: { command: CommandId } & Partial<IconButtonProps>): ReactElement {
  const { label, accelerator, disabled, onSelect } = useCommandItem(command);
  return <IconButton label={label} accelerator={accelerator} disabled={disabled} onClick={onSelect} {...rest} />;
}
