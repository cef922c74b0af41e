import { writeFile } from 'node:fs/promises';
import { parseJsonc } from '../../core/jsonc.ts';
import { OVERRIDE_PREFIX } from '../../core/scenario/settings.ts';
import { DraftLoader } from '../scenario/draft-loader.ts';
import { heldTo, regressionText } from '../studies/hunt/hand-back.ts';
import { Hunt } from '../studies/hunt/hunt.ts';
import { writeWhole } from '../write-whole.ts';
import type { Background } from './background.ts';
import type { Handlers, ServiceContext } from './feature.ts';

export function huntHandlers({ store, files, trust, notify }: ServiceContext, background: Background): Handlers {
  const drafts = new DraftLoader(store, files);
  return {
    'hunt.run': async ({ draft, choices }) => {
      const hunt = new Hunt(await trust.permit(await drafts.load(draft)), choices);
      return background.task('hunt', (progress) =>
        hunt.run(store, { ...progress, onTrials: (trials) => notify('hunt-trials', trials) }),
      );
    },
    'hunt.open': async ({ draft, criterion, ...trial }) =>
      background.job('openTrial', { base: heldTo(await trust.permit(await drafts.load(draft)), criterion), ...trial }),
    'hunt.save': async ({ draft, criterion, varied, description, file }) => {
      const loaded = await drafts.load(draft);
      const { path } = files.toWrite(file);
      const overrides = Object.entries(parseJsonc(draft.overridesText.trim() || '{}').value as object);
      const settings = {
        ...Object.fromEntries(overrides.map(([key, value]) => [OVERRIDE_PREFIX + key, value])),
        ...(draft.vehicleFile && { 'vehicle.file': files.toRead(draft.vehicleFile).path }),
        ...varied,
        description,
      };
      const from = draft.scenarioFile ? files.toRead(draft.scenarioFile).path : path;
      await writeWhole(path, (handle) =>
        writeFile(handle, regressionText(draft.scenarioText, loaded, { criterion, settings, from, to: path })),
      );
    },
  };
}
