/** Files into and out of the editors. */
import { useEffect } from 'react';
import { InputError } from '../../core/errors.ts';
import { numericOverrides } from '../../core/scenario/parse.ts';
import type { Scenario } from '../../core/scenario/schema.ts';
import type { FileGrant } from '../../protocol/desktop.ts';
import { useFileHandler } from '../commands/files.ts';
import { runCommand, useCommand } from '../commands/registry.ts';
import { call, desktop, onNotice } from '../service/call.ts';
import { saveAs } from '../service/save.ts';
import { editDraft, editScenario, EMPTY_DRAFT, loadDraft, useDraft, withOpenVehicle } from '../state/draft.ts';
import { showPanel } from '../state/layout.ts';
import { plural, toast } from '../ui/index.ts';

/** A scenario replaces the draft, and a polaris.json becomes its base values. */
export async function openIntoDraft(file: Pick<FileGrant, 'token'>): Promise<void> {
  const into = useDraft.getState().draft;
  const opened = await call('draft.open', { file: file.token, into });
  const isVehicle = opened.vehicleFile === file.token;
  if (isVehicle) editDraft(opened);
  else loadDraft(opened);
  showPanel(isVehicle ? 'overrides' : 'scenario', 'editor');
}

export function useDraftFiles(): void {
  useFileHandler('scenario', openAndOffer);
  useFileHandler('vehicle', openAndOffer);
  useFileHandler('terrain', (file) => nameInScenario(file, ['world', 'terrain']));
  useFileHandler('trace', (file) => nameInScenario(file, ['link', 'trace']));

  useCommand('file.new', () => {
    loadDraft(withOpenVehicle(EMPTY_DRAFT));
    showPanel('scenario', 'editor');
  });
  useCommand('file.open', () => desktop.openAnyFile());
  useCommand('file.saveScenario', () => {
    const { draft, check } = useDraft.getState();
    return saveAs('scenario', `${check?.scenario?.name ?? 'scenario'}.jsonc`, () => draft.scenarioText);
  });
  useCommand('file.saveOverrides', async () => {
    const { overrides, occupants } = await draftVehicle();
    const seated = occupants === undefined ? {} : { 'occupants.count': occupants };
    const text = `${JSON.stringify({ ...numericOverrides(overrides), ...seated }, null, 2)}\n`;
    await saveAs('vehicle', 'overrides.json', () => text);
  });
  useCommand('file.copyFlags', async () => {
    const { overrides, occupants } = await draftVehicle();
    const flags = Object.entries(numericOverrides(overrides)).map(([key, value]) => setFlag(`polaris.${key}=${value}`));
    if (occupants !== undefined) flags.push(setFlag(`vehicle.occupants=${occupants}`));
    if (flags.length === 0) return toast('The draft has no overrides.');
    await desktop.copyText(flags.join(' '));
    toast(`Copied ${plural(flags.length, 'flag')}: ${flags.join(' ')}`);
  });

  const scenarioFile = useDraft(({ draft }) => draft.scenarioFile);
  const vehicleFile = useDraft(({ draft }) => draft.vehicleFile);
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
          action: { label: 'Reload', run: () => openIntoDraft({ token: file }) },
        });
      }
      editDraft({});
      toast(`${name} changed on disk, and was read again.`, { action: RUN });
    });
  }, [scenarioFile, vehicleFile]);
}

const RUN = { label: 'Run', run: () => runCommand('run.start') };

async function openAndOffer(file: FileGrant): Promise<void> {
  await openIntoDraft(file);
  toast(`Opened ${file.name}.`, { action: RUN });
}

function nameInScenario({ name, path }: FileGrant, key: string[]): void {
  editScenario(key, path);
  showPanel('scenario', 'editor');
  toast(`The draft's ${key.join('.')} is now ${name}.`, { action: RUN });
}

/** Its overrides are those of the scenario, and over them those of the Overrides editor. */
async function draftVehicle(): Promise<Scenario['vehicle']> {
  const { scenario, problems } = await call('draft.check', { draft: useDraft.getState().draft });
  if (!scenario) throw new InputError(problems);
  return scenario.vehicle;
}

/** A shell would read the brackets of an array item as a pattern. */
function setFlag(setting: string): string {
  return setting.includes('[') ? `--set "${setting}"` : `--set ${setting}`;
}
