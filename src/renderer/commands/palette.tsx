import type { ReactElement } from 'react';
import { COMMAND_IDS, COMMANDS } from '../../protocol/commands.ts';
import { useQuery } from '../service/use-query.ts';
import { closeDialog } from '../shell/dialog-state.ts';
import { PANELS } from '../shell/panels.ts';
import { runAfresh } from '../state/launch.ts';
import { AREAS, showPanel } from '../state/layout.ts';
import { runLabel, useLibrary } from '../state/runs.ts';
import { openRun } from '../state/view.ts';
import { Keys, Picker, type Choice } from '../ui/index.ts';
import { runCommand, useHandlers } from './registry.ts';

/** Older runs are found by the search in the run list. */
const RECENT_RUNS = 30;

export function Palette(): ReactElement {
  const handlers = useHandlers();
  const runs = useLibrary.getState().runs ?? [];
  const examples = useQuery('draft.examples', {}).data ?? [];

  const commands = COMMAND_IDS.filter((id) => handlers[id] && id !== 'view.palette').map((id): Choice => {
    const { label, menu, key } = COMMANDS[id];
    return { label, group: menu, end: key && <Keys accelerator={key} />, onSelect: () => runCommand(id) };
  });
  const choices: Choice[] = [
    ...commands,
    ...AREAS.flatMap((area) =>
      PANELS[area].map(({ id, label }) => ({
        label: `Show ${label}`,
        group: 'Panels',
        onSelect: () => showPanel(id, area),
      })),
    ),
    ...examples.map(({ name, draft }) => ({ label: name, group: 'Examples', onSelect: () => runAfresh(draft) })),
    ...runs
      .slice(0, RECENT_RUNS)
      .map((run) => ({ label: runLabel(run), group: 'Saved runs', onSelect: () => openRun(run.id) })),
  ];
  return <Picker label="Find a command, panel, example or run" choices={choices} onClose={closeDialog} />;
}
