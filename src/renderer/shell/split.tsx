import type { ReactElement, ReactNode } from 'react';
import { Group, Separator } from 'react-resizable-panels';
import { useSlice, workbench } from '../hooks/workbench.ts';

interface SplitProps {
  id: string;
  orientation: 'horizontal' | 'vertical';
  children: ReactNode;
}

/** A group of panels whose sizes are remembered once the user has dragged them. */
export function Split({ id, orientation, children }: SplitProps): ReactElement {
  const generation = useSlice('layout', (layout) => layout.generation);
  return (
    <Group
      key={generation}
      id={id}
      orientation={orientation}
      defaultLayout={workbench.layout.state.sizes[id]}
      onLayoutChanged={(layout, { isUserInteraction }) => {
        if (isUserInteraction) workbench.layout.resize(id, layout);
      }}
    >
      {children}
    </Group>
  );
}

/** Between two panels of a Split. It is dragged, or moved with the arrow keys. */
export function Border({ label }: { label: string }): ReactElement {
  return <Separator className="separator" aria-label={label} />;
}
