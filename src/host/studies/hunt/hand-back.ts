/** What a hunt leaves its user with: the run, the clean run beside it, and a scenario file. */
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { criterionOf } from '../../../core/analysis/criterion.ts';
import { InputError } from '../../../core/errors.ts';
import { withValue } from '../../../core/jsonc-edit.ts';
import type { Scenario } from '../../../core/scenario/schema.ts';
import { pathOf, type Settings } from '../../../core/scenario/settings.ts';
import type { OpenedTrial, Varied } from '../../../protocol/hunt.ts';
import type { Store } from '../../store/store.ts';
import { saveInFull } from '../sweep/open.ts';
import { amended, named, type Base } from '../sweep/sweep.ts';

interface Opening {
  readonly base: Base;
  readonly varied: Varied;
  /** The sentence of a finding, which must come true again. */
  readonly failure?: string | undefined;
}

export async function openTrial(store: Store, { base, varied, failure }: Opening): Promise<OpenedTrial> {
  const { runId: cleanId } = await saveInFull(store, base);
  const opened = await saveInFull(store, named(amended(base, varied), varied));
  if (failure === undefined || store.run(opened.runId).summary().passed === false) return { ...opened, cleanId };
  throw new InputError(
    `The failure did not come back in run ${opened.runId}, so the controller does not repeat itself, or was once too slow to answer. ${failure}`,
  );
}

/** The same run, with the criterion as its `expect`. */
export function heldTo(base: Base, criterion: string): Base {
  return amended(base, { expect: criterionOf(base.setup.scenario, criterion).expect });
}

interface Regression {
  readonly criterion: string;
  readonly settings: Settings;
  /** The scenario's file, and the new one. In another folder, its paths must still lead to the same files. */
  readonly from: string;
  readonly to: string;
}

/** The scenario's own text, with its comments, and with the settings and the criterion written in. */
export function regressionText(text: string, { setup: { scenario } }: Base, regression: Regression): string {
  const { expect } = criterionOf(scenario, regression.criterion);
  const isMoved = resolve(dirname(regression.from)) !== resolve(dirname(regression.to));
  const edits = {
    ...regression.settings,
    ...(JSON.stringify(expect) !== JSON.stringify(scenario.expect) && { expect }),
    ...(isMoved && movedPaths(scenario, regression)),
  };
  return Object.entries(edits).reduce((edited, [key, value]) => withValue(edited, pathOf(key), value), text);
}

function movedPaths({ vehicle, world, link, controller, route }: Scenario, { from, to }: Regression): Settings {
  const isFile = (path: unknown): path is string =>
    typeof path === 'string' && !isAbsolute(path) && existsSync(resolve(dirname(from), path));
  const move = (path: string): string =>
    `./${relative(dirname(to), resolve(dirname(from), path)).replaceAll(sep, '/')}`.replace(/^\.\/\.\./, '..');
  const files = {
    ...{
      'vehicle.file': vehicle.file,
      'link.trace': link.trace,
      'controller.file': controller.file,
      'route.file': route?.file,
    },
    ...{ 'world.terrain': /[./]/.test(String(world.terrain)) && world.terrain, 'world.soils': world.soils },
    ...Object.fromEntries(
      world.fields.flatMap(({ boundary, abLine }, i) => [
        [`world.fields[${i}].boundary`, boundary],
        [`world.fields[${i}].abLine`, abLine],
      ]),
    ),
  };
  // A program opens files of its own by their relative paths, so it must run where it did.
  const folder = controller.folder ?? '.';
  return Object.fromEntries([
    ...Object.entries(files).flatMap(([key, path]) => (isFile(path) ? [[key, move(path)]] : [])),
    ...(controller.command && !isAbsolute(folder) ? [['controller.folder', move(folder)]] : []),
  ]);
}
