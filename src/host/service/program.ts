import { realpathSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { z } from 'zod';
import { costOf } from '../../core/control/program/cost.ts';
import { codeAt } from '../../core/run/program.ts';
import { FILE_KINDS } from '../../protocol/desktop.ts';
import type { LogLine, ProgramSources } from '../../protocol/program.ts';
import { isTrusted } from '../programs/trust.ts';
import { replayOf } from '../run/replay.ts';
import { isInside } from '../scenario/draft-loader.ts';
import { finalScenario } from '../scenario/draft-of-run.ts';
import type { SavedRun } from '../store/saved-run.ts';
import { digest } from '../store/serialize.ts';
import type { Feature, ServiceContext } from './feature.ts';

const LINES_AT_ONCE = 5000;
const MAX_SOURCES = 30;

/** The sources that were last offered. They are offered again after a restart, so that unsaved edits find their files. */
const OFFERED_KEY = 'program.sources';
const offered = z.array(z.object({ folder: z.string(), name: z.string() })).catch([]);
type Source = z.output<typeof offered>[number];

export function programFeature({ store, files }: ServiceContext): Feature {
  /** Whoever may write a program's code may run anything, so only that of a trusted folder is offered. */
  function offer({ folder, name }: Source): ProgramSources['files'] {
    const path = resolve(folder, name);
    const isSource = FILE_KINDS.source.extensions.some((extension) => name.endsWith(`.${extension}`));
    if (!isSource || !isTrusted(folder) || !liesIn(folder, path)) return [];
    const token = `source-${digest(path)}`;
    files.add({ token, kind: 'source', access: 'read', name: basename(path), path });
    return [{ token, name }];
  }

  function sourcesOf(run: SavedRun): ProgramSources {
    const setup = run.setup();
    const { programFolder: folder } = setup;
    const none = (obstacle: string): ProgramSources => ({ files: [], obstacle });
    if (folder === undefined) return none('This run was imported. It has what its program answered, but not the code.');
    if (!isTrusted(folder)) return none(`Run its program here once, and trust ${folder}, to edit it.`);
    const names = codeAt(setup, run.inputs(), Infinity)?.files.slice(0, MAX_SOURCES) ?? [];
    const sources = names.map((name) => ({ folder, name }));
    const others = offered.parse(store.setting(OFFERED_KEY)).filter((source) => source.folder !== folder);
    const remembered = [...sources, ...others].slice(0, 5 * MAX_SOURCES);
    if (digest(remembered) !== digest(store.setting(OFFERED_KEY))) store.setSetting(OFFERED_KEY, remembered);
    const found = sources.flatMap(offer);
    if (found.length > 0) return { files: found, obstacle: null };
    return none('Its command names no source file in its folder. List some in controller.sources.');
  }

  offered.parse(store.setting(OFFERED_KEY)).forEach(offer);
  return {
    handlers: {
      'program.sources': ({ runId }) => sourcesOf(store.run(runId)),
      'program.cost'({ runId }) {
        const run = store.run(runId);
        return { cost: costOf(run.transcript.costsMs()), workMs: finalScenario(run).controller.workMs };
      },
      'program.log'({ runId, skip }) {
        const lines: LogLine[] = [];
        for (const line of store.run(runId).transcript.log(skip)) if (lines.push(line) === LINES_AT_ONCE) break;
        return lines;
      },
      'program.exchange': ({ runId, step }) => replayOf(store, runId).at(step).program?.exchange ?? null,
      'program.drawings': ({ runId, step }) => replayOf(store, runId).at(step).program?.drawings ?? [],
    },
  };
}

function liesIn(folder: string, path: string): boolean {
  try {
    return isInside(realpathSync(folder), realpathSync(path));
  } catch {
    return false;
  }
}
