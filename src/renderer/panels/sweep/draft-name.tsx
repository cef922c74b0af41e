import type { ReactElement } from 'react';
import { useSlice } from '../../hooks/workbench.ts';

/** Says which scenario a search would start from. */
export function DraftName(): ReactElement {
  const check = useSlice('draft', (state) => state.check);
  if (check?.problems.length)
    return <span className="danger truncate grow">Mend the scenario in the editors first.</span>;
  return <span className="muted truncate grow">Of “{check?.scenario?.name ?? '…'}”, as it stands in the editors</span>;
}
