/** Files into and out of the editors. */
import { useEffect } from 'react';
import { InputError } from '../../../core/errors.ts';
import { numericOverrides } from '../../../core/scenario/parse.ts';
import type { Scenario } from '../../../core/scenario/schema.ts';
import type { FileGrant } from '../../../protocol/desktop.ts';
import { useCommand, useFileHandler } from '../../hooks/commands.ts';
import { call, desktop, onNotice, useSlice, workbench } from '../../hooks/workbench.ts';
import { EMPTY_DRAFT } from '../../model/draft.ts';
import { plural, toast } from '../../ui/index.ts';

export function useDraftFiles(): void {
  useFileHandler('scenario', openAndOffer);
  useFileHandler('vehicle', openAndOffer);
  useFileHandler('terrain', (file) => nameInScenario(file, ['world', 'terrain']));
  useFileHandler('trace', (file) => nameInScenario(file, ['link', 'trace']));

  useCommand('file.new', () => {
    workbench.draft.loadOverOpenVehicle(EMPTY_DRAFT);
    workbench.layout.showPanel('scenario');
  });
  useCommand('file.open', () => desktop.openAnyFile());
  useCommand('file.saveScenario', () => {
    const { draft, check } = workbench.draft.state;
    return workbench.saveAs('scenario', `${check?.scenario?.name ?? 'scenario'}.jsonc`, () => draft.scenarioText);
  });
  useCommand('file.saveOverrides', async () => {
    const { overrides, occupants } = await draftVehicle();
    const seated = occupants === undefined ? {} : { 'occupants.count': occupants };
    const text = `${JSON.stringify({ ...numericOverrides(overrides), ...seated }, null, 2)}\n`;
    await workbench.saveAs('vehicle', 'overrides.json', () => text);
  });
  useCommand('file.copyFlags', async () => {
    const { overrides, occupants } = await draftVehicle();
    const flags = Object.entries(numericOverrides(overrides)).map(([key, value]) => setFlag(`polaris.${key}=${value}`));
    if (occupants !== undefined) flags.push(setFlag(`vehicle.occupants=${occupants}`));
    if (flags.length === 0) return toast('The draft has no overrides.');
    await desktop.copyText(flags.join(' '));
    toast(`Copied ${plural(flags.length, 'flag')}: ${flags.join(' ')}`);
  });

  const scenarioFile = useSlice('draft', ({ draft }) => draft.scenarioFile);
  const vehicleFile = useSlice('draft', ({ draft }) => draft.vehicleFile);
  useEffect(() => {
    // A token from an earlier launch may have lapsed. The draft's own check reports that.
    call('files.watch', { files: [scenarioFile, vehicleFile].filter((token) => token !== null) }).catch(
      () => undefined,
    );
    return onNotice('file-changed', ({ file, name, exists }) => {
      if (!exists) return toast(`${name} was moved or deleted.`, { tone: 'warning' });
      if (file === scenarioFile) {
        return toast(`${name} changed on disk. The editor still has its earlier text.`, {
          lasting: true,
          action: { label: 'Reload', run: () => workbench.draft.openFile({ token: file }) },
        });
      }
      workbench.draft.edit({});
      toast(`${name} changed on disk, and was read again.`, { action: RUN });
    });
  }, [scenarioFile, vehicleFile]);
}

const RUN = { label: 'Run', run: () => workbench.commands.run('run.start') };

async function openAndOffer(file: FileGrant): Promise<void> {
  await workbench.draft.openFile(file);
  toast(`Opened ${file.name}.`, { action: RUN });
}

function nameInScenario({ name, path }: FileGrant, key: string[]): void {
  workbench.draft.editScenario(key, path);
  workbench.layout.showPanel('scenario');
  toast(`The draft's ${key.join('.')} is now ${name}.`, { action: RUN });
}

/** Its overrides are those of the scenario, and over them those of the Overrides editor. */
async function draftVehicle(): Promise<Scenario['vehicle']> {
  const { scenario, problems } = await call('draft.check', { draft: workbench.draft.state.draft });
  if (!scenario) throw new InputError(problems);
  return scenario.vehicle;
}

/** A shell would read the brackets of an array item as a pattern. */
function setFlag(setting: string): string {
  return setting.includes('[') ? `--set "${setting}"` : `--set ${setting}`;
}
