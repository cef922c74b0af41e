import type { ReactElement } from 'react';
import { EmptyState } from '../ui/index.ts';

export function TimelinePanel(): ReactElement {
  return <EmptyState title="No run is open" />;
}
