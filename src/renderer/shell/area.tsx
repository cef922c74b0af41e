import { Component, Suspense, type ReactElement, type ReactNode } from 'react';
import { useSlice, workbench } from '../hooks/workbench.ts';
import type { Area } from '../model/layout.ts';
import { ErrorState, Loading, Tabs } from '../ui/index.ts';
import { PANELS, type Panel } from './panels.ts';

/** Keeps a panel that is loading, or has failed, from taking the window with it. */
export class Contained extends Component<{ children: ReactNode }, { error: Error | null }> {
  override state = { error: null };

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (error) return <ErrorState error={error} onRetry={() => this.setState({ error: null })} />;
    return <Suspense fallback={<Loading />}>{this.props.children}</Suspense>;
  }
}

export function useFrontPanel(area: Area): Panel {
  const id = useSlice('layout', (layout) => layout[area]);
  return PANELS[area].find((panel) => panel.id === id) ?? PANELS[area][0];
}

export function TabbedArea({ area, label, actions }: { area: Area; label: string; actions?: ReactNode }): ReactElement {
  const { id, Content } = useFrontPanel(area);
  const tabs = PANELS[area].map((panel) => ({ value: panel.id, label: panel.label }));
  return (
    <Tabs
      label={label}
      tabs={tabs}
      value={id}
      onChange={(chosen) => workbench.layout.showPanel(chosen, area)}
      actions={actions}
    >
      <Contained key={id}>
        <Content />
      </Contained>
    </Tabs>
  );
}
