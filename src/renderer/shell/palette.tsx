import type { ReactElement } from 'react';
import { COMMAND_IDS, COMMANDS } from '../../protocol/commands.ts';
import { closeDialog } from '../hooks/commands.ts';
import { useQuery } from '../hooks/use-query.ts';
import { useSlice, workbench } from '../hooks/workbench.ts';
import { runLabel } from '../model/library.ts';
import { Keys, Picker, type Choice } from '../ui/index.ts';
import { PANELS } from './panels.ts';

/** Older runs are found by the search in the run list. */
const RECENT_RUNS = 30;

export function Palette(): ReactElement {
  const { handlers } = useSlice('commands');
  const runs = workbench.library.state.runs ?? [];
  const examples = useQuery('draft.examples', {}).data ?? [];

  const commands = COMMAND_IDS.filter((id) => handlers[id] && id !== 'view.palette').map((id): Choice => {
    const { label, menu, key } = COMMANDS[id];
    return { label, group: menu, end: key && <Keys accelerator={key} />, onSelect: () => workbench.commands.run(id) };
  });
  const choices: Choice[] = [
    ...commands,
    ...Object.values(PANELS)
      .flat()
      .map(({ id, label }) => ({
        label: `Show ${label}`,
        group: 'Panels',
        onSelect: () => workbench.layout.showPanel(id),
      })),
    ...examples.map(({ name, draft }) => ({
      label: name,
      group: 'Examples',
      onSelect: () => workbench.launch.runAfresh(draft),
    })),
    ...runs
      .slice(0, RECENT_RUNS)
      .map((run) => ({ label: runLabel(run), group: 'Saved runs', onSelect: () => workbench.view.openRun(run.id) })),
  ];
  return <Picker label="Find a command, panel, example or run" choices={choices} onClose={closeDialog} />;
}
