import { Tabs as RadixTabs } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import type { Option } from './field.tsx';

interface TabsProps<Value extends string> {
  label: string;
  tabs: readonly Option<Value>[];
  value: Value;
  onChange: (value: Value) => void;
  /** Controls at the right end of the bar. */
  actions?: ReactNode;
  /** The content of the chosen tab. */
  children: ReactNode;
}

export function Tabs<Value extends string>({
  label,
  tabs,
  value,
  onChange,
  actions,
  children,
}: TabsProps<Value>): ReactElement {
  return (
    <RadixTabs.Root className="pane" value={value} onValueChange={(chosen) => onChange(chosen as Value)}>
      <div className="toolbar tab-bar">
        <RadixTabs.List className="tab-list" aria-label={label}>
          {tabs.map((tab) => (
            <RadixTabs.Trigger key={tab.value} value={tab.value} className="tab">
              {tab.label}
            </RadixTabs.Trigger>
          ))}
        </RadixTabs.List>
        {actions}
      </div>
      <RadixTabs.Content value={value} className="grow tab-content" tabIndex={-1}>
        {children}
      </RadixTabs.Content>
    </RadixTabs.Root>
  );
}
