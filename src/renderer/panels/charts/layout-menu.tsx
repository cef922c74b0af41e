import { Check, ChevronDown } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { desktop, useSlice, useWorkbench, workbench } from '../../hooks/workbench.ts';
import { suppliedAs } from '../../model/charts.ts';
import { Button, Dialog, Field, Input, Menu, type MenuItem } from '../../ui/index.ts';

const { charts } = workbench;

export function LayoutMenu(): ReactElement {
  const name = useSlice('charts', (state) => state.name);
  const names = useWorkbench(() => charts.names);
  const open = async (): Promise<void> => {
    const file = await desktop.openFile('layout');
    if (file) await charts.openFile(file);
  };
  const items: MenuItem[] = [
    ...names.map((label) => ({
      label,
      icon: label === name ? Check : undefined,
      onSelect: () => charts.choose(label),
    })),
    'separator',
    { label: 'Keep as a new layout…', onSelect: () => charts.openDialog({ kind: 'name' }) },
    { label: 'Save to a file…', onSelect: () => charts.saveFile() },
    { label: 'Open a layout file…', onSelect: open },
    'separator',
    { label: `${suppliedAs(name) ? 'Reset' : 'Delete'} ${name}`, onSelect: () => charts.discard() },
  ];
  return (
    <Menu items={items}>
      <Button className="select chart-layout" aria-label={`Layout: ${name}`}>
        <span className="truncate">{name}</span>
        <ChevronDown />
      </Button>
    </Menu>
  );
}

export function NameDialog({ onClose }: { onClose: () => void }): ReactElement {
  const [name, setName] = useState('');
  const action = { label: 'Keep', run: () => charts.keepAs(name.trim()), disabled: name.trim() === '' };
  return (
    <Dialog title="Keep as a new layout" onClose={onClose} action={action}>
      <Field label="Name" hint='A scenario can ask for it, with "charts" and this name.'>
        <Input value={name} onChange={setName} maxLength={200} />
      </Field>
    </Dialog>
  );
}
