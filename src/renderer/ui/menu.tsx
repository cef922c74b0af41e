import { ChevronRight, type LucideIcon } from 'lucide-react';
import { ContextMenu as RadixContextMenu, DropdownMenu } from 'radix-ui';
import type { ReactElement } from 'react';
import { Keys } from './button.tsx';
import { attempt } from './toast.ts';

export interface MenuAction {
  readonly label: string;
  readonly icon?: LucideIcon;
  readonly accelerator?: string;
  readonly disabled?: boolean;
  readonly danger?: boolean;
  /** A failure is shown as a toast. */
  readonly onSelect: () => unknown;
}

export type MenuItem = MenuAction | 'separator' | { readonly label: string; readonly items: readonly MenuItem[] };

interface MenuProps {
  items: readonly MenuItem[];
  children: ReactElement;
}

/** Opens when its child, a button, is pressed. */
export function Menu({ items, children }: MenuProps): ReactElement {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="popup menu" align="start" sideOffset={4} collisionPadding={6}>
          <Items items={items} parts={DropdownMenu} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

/** Opens on a right click on its child. */
export function ContextMenu({ items, children }: MenuProps): ReactElement {
  return (
    <RadixContextMenu.Root modal={false}>
      <RadixContextMenu.Trigger asChild>{children}</RadixContextMenu.Trigger>
      <RadixContextMenu.Portal>
        <RadixContextMenu.Content className="popup menu" collisionPadding={6}>
          <Items items={items} parts={RadixContextMenu} />
        </RadixContextMenu.Content>
      </RadixContextMenu.Portal>
    </RadixContextMenu.Root>
  );
}

interface ItemsProps {
  items: readonly MenuItem[];
  parts: typeof DropdownMenu | typeof RadixContextMenu;
}

function Items({ items, parts }: ItemsProps): ReactElement[] {
  const { Item, Separator, Sub, SubTrigger, SubContent, Portal } = parts;
  return items.map((item, index) => {
    if (item === 'separator') return <Separator key={index} className="menu-separator" />;
    if ('items' in item) {
      return (
        <Sub key={index}>
          <SubTrigger className="menu-item">
            <span className="truncate" style={{ maxWidth: 280 }}>
              {item.label}
            </span>
            <span className="menu-end">
              <ChevronRight />
            </span>
          </SubTrigger>
          <Portal>
            <SubContent className="popup menu" collisionPadding={6}>
              <Items items={item.items} parts={parts} />
            </SubContent>
          </Portal>
        </Sub>
      );
    }
    const { label, icon: Icon, accelerator, disabled, danger, onSelect } = item;
    return (
      <Item
        key={index}
        className={danger ? 'menu-item danger' : 'menu-item'}
        disabled={disabled}
        onSelect={() => void attempt(onSelect)}
      >
        {Icon && <Icon />}
        {label}
        <span className="menu-end">{accelerator && <Keys accelerator={accelerator} />}</span>
      </Item>
    );
  });
}
