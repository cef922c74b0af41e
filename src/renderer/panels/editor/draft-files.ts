/** Files into and out of the editors. */
import { InputError } from '../../../core/errors.ts';
import { numericOverrides } from '../../../core/scenario/parse.ts';
import type { Scenario } from '../../../core/scenario/schema.ts';
import type { FileGrant } from '../../../protocol/desktop.ts';
import { useCommand, useFileHandler } from '../../hooks/commands.ts';
import { call, desktop, useSlice, workbench } from '../../hooks/workbench.ts';
import { EMPTY_DRAFT } from '../../model/draft.ts';
import { plural, toast } from '../../ui/index.ts';
import { addShapes } from './field-files.ts';

export function useDraftFiles(): void {
  useFileHandler('scenario', openAndOffer);
  useFileHandler('vehicle', openAndOffer);
  useFileHandler('terrain', showTerrain);
  useFileHandler('soils', (file) => nameInScenario(file, ['world', 'soils']));
  useFileHandler('field', async (file) => {
    const done = await addShapes(file);
    workbench.layout.showPanel('scenario');
    toast(done, { action: RUN });
  });
  useFileHandler('trace', (file) => nameInScenario(file, ['link', 'trace']));

  useCommand('file.new', () => {
    workbench.draft.loadOverOpenFiles(EMPTY_DRAFT);
    workbench.layout.showPanel('scenario');
  });
  useCommand('file.open', () => desktop.openAnyFile());
  useCommand('file.save', saveAll);
  useCommand('file.saveScenario', () => workbench.draft.saveAs());
  const hasOverrides = useSlice('draft', ({ check }) => {
    const { overrides = {}, occupants } = check?.scenario?.vehicle ?? {};
    return Object.keys(overrides).length > 0 || occupants !== undefined;
  });
  useCommand(
    'file.saveOverrides',
    async () => {
      const { overrides, occupants } = await draftVehicle();
      const seated = occupants === undefined ? {} : { 'occupants.count': occupants };
      const text = `${JSON.stringify({ ...numericOverrides(overrides), ...seated }, null, 2)}\n`;
      await workbench.saveAs('vehicle', 'overrides.json', () => text);
    },
    hasOverrides,
  );
  useCommand(
    'file.copyFlags',
    async () => {
      const { overrides, occupants } = await draftVehicle();
      const flags = Object.entries(numericOverrides(overrides)).map(([key, value]) =>
        setFlag(`polaris.${key}=${value}`),
      );
      if (occupants !== undefined) flags.push(setFlag(`vehicle.occupants=${occupants}`));
      if (flags.length === 0) return toast('The draft has no overrides.');
      await desktop.copyText(flags.join(' '));
      toast(`Copied ${plural(flags.length, 'flag')}: ${flags.join(' ')}`);
    },
    hasOverrides,
  );
}

const RUN = { label: 'Run', run: () => workbench.commands.run('run.start') };

/** An untitled draft asks for a file only when nothing else needed saving. */
async function saveAll(): Promise<void> {
  const { draft, files } = workbench;
  const others = files.state.files.filter(
    ({ token }) => token !== draft.state.draft.scenarioFile && files.isModified(token),
  );
  for (const { token } of others) await files.save(token);
  if (draft.state.draft.scenarioFile || others.length === 0) await draft.save();
}

/** A run that waits at step 0 shows the ground, and where the vehicle starts. A live run is not ended for it. */
async function showTerrain(file: FileGrant): Promise<void> {
  const { draft, launch, layout, session } = workbench;
  if (session.isRunning && session.state.live) return nameInScenario(file, ['world', 'terrain']);
  draft.editScenario(['world', 'terrain'], file.path);
  layout.showPanel('scenario');
  await launch.runDraft({}, true);
  layout.showPanel('map');
  toast(`The draft's terrain is now ${file.name}. Space starts the run.`);
}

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
