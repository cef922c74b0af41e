/** The saved runs as a collection: listing, labelling, deleting and exchanging them. */
import { z } from 'zod';
import type { RunStatus, Summary } from '../core/measure/summary.ts';
import { keys } from './data.ts';
import { fileToken, runId, step, takes } from './rpc.ts';

/** A run's `colour` is below this. */
export const COLOUR_SLOTS = 8;

/** A summary as it is printed. The `id` is null for a run that was not saved. */
export type RunSummary = { id: string | null } & Summary;

export interface RunInfo {
  readonly id: string;
  /** Counts the runs of one store from 1, and is never reused. Shown as #12. */
  readonly number: number;
  /** A slot in the palette, which the run keeps for life. */
  readonly colour: number;
  readonly name: string;
  readonly notes: string;
  readonly tags: readonly string[];
  /** A baseline. It cannot be deleted until it is unpinned. */
  readonly pinned: boolean;
  /** ISO 8601, in UTC. */
  readonly createdAt: string;
  /** Where it branched off. In place of a deleted parent stands the nearest ancestor that is left, if there is one. */
  readonly parent: { readonly id: string; readonly step: number } | null;
  /** The steps that its scenario asks for. `summary.steps` is how many are saved. */
  readonly totalSteps: number;
  readonly bytes: number;
  /** The versions of Node and V8, and the platform, that made it. */
  readonly runtime: string;
  readonly summary: Summary;
  /** Its status is `interrupted`, but by no accident: the window went on to another run, or was closed. */
  readonly paused?: true;
  /** The notes of its bookmarks, for searching. Only the list gives them. */
  readonly bookmarkNotes?: readonly string[];
}

/** Runs that were deleted together have the same `deletedAt`, and no others have. It is ISO 8601, in UTC. */
export type DeletedRun = RunInfo & { readonly deletedAt: string };

/** Whether a run has steps left that nothing is simulating: it was paused, stopped or interrupted. */
export function isUnfinished({ status, ending }: Summary): boolean {
  return status === 'interrupted' || (status === 'finished' && ending === 'stopped');
}

export const runLabels = z.strictObject({
  name: z.string().max(200),
  notes: z.string().max(100_000),
  tags: z.array(z.string().min(1).max(100)).max(100),
  pinned: z.boolean(),
});
export type RunLabels = z.output<typeof runLabels>;

/** A step has at most one. */
export const bookmark = z.strictObject({ step, note: z.string().max(10_000) });
export type Bookmark = z.output<typeof bookmark>;

export const EXPORT_FORMATS = ['csv', 'mcap', 'bundle'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];
/** What a row of a CSV file is. */
export const CSV_TABLES = ['steps', 'commands', 'events'] as const;
export type CsvTable = (typeof CSV_TABLES)[number];
/** Said wherever a bag is exported on the real vehicle's topics. */
export const BAG_WARNING =
  'This bag holds enabled commands on the topics of the real vehicle. "ros2 bag play" near a Ranger could move it.';

export const EXPORT_EXTENSIONS: Readonly<Record<ExportFormat, string>> = { csv: 'csv', mcap: 'mcap', bundle: 'furrow' };

/** Tags as people type them: apart by commas. */
export function splitTags(text: string): string[] {
  return text.split(',').flatMap((tag) => tag.trim() || []);
}

/** The summary's status, and finer where the user cut the run short. */
export function statusOf({ paused, summary }: RunInfo): RunStatus | 'paused' | 'stopped' {
  return paused ? 'paused' : summary.ending === 'stopped' ? 'stopped' : summary.status;
}

/** Whether each word of a search is in the run's labels, bookmarks, number, id, status or delivery. Case does not count. */
export function matchesRun(run: RunInfo, search: string): boolean {
  const { name, notes, tags, bookmarkNotes = [], number, id, pinned, summary } = run;
  const labels = [name, notes, ...tags, ...bookmarkNotes, pinned ? 'pinned' : ''];
  const text = [...labels, summary.status, statusOf(run), summary.delivery].join('\n').toLowerCase();
  const matches = (word: string): boolean =>
    text.includes(word) || word.replace('#', '') === String(number) || (word.length >= 4 && id.startsWith(word));
  return search.toLowerCase().split(/\s+/).every(matches);
}

const runIds = z.array(runId).max(100_000);
const settingKey = z.string().min(1).max(200);

export const libraryCalls = {
  /** Newest first. The summaries' lists of timeouts and hidden silences are left empty; `library.run` has them. */
  'library.list': takes({}).gives<RunInfo[]>(),
  'library.run': takes({ runId }).gives<RunInfo>(),
  'library.edit': takes({ runId, labels: runLabels.partial() }).gives(),
  /** Moves runs to the bin. Refused whole if one of them is pinned or running. */
  'library.delete': takes({ runIds }).gives(),
  'library.undelete': takes({ runIds }).gives(),
  /** The last to be deleted come first. */
  'library.bin': takes({}).gives<DeletedRun[]>(),
  /** Deletes for good those of the runs that are in the bin, and frees their space. */
  'library.emptyBin': takes({ runIds }).gives(),
  /** Takes an unfinished run to its end beside the session, as the task `finish`. If cancelled, it is left paused. */
  'library.finish': takes({ runId }).gives(),
  /** The range, which includes both ends, and the channels apply to CSV. */
  'library.export': takes({
    runId,
    format: z.enum(EXPORT_FORMATS),
    file: fileToken,
    table: z.enum(CSV_TABLES).optional(),
    from: step.optional(),
    to: step.optional(),
    keys: keys.optional(),
    namespace: z.string().max(200).optional(),
  }).gives(),
  /** `remark` says what was done, where that was not simply to add the run. */
  'library.import': takes({ file: fileToken }).gives<{ run: RunInfo; remark: string | null }>(),

  /** In order of step. */
  'bookmarks.list': takes({ runId }).gives<Bookmark[]>(),
  /** Adds one, or changes its note. Both calls give the new list. */
  'bookmarks.set': takes({ runId, ...bookmark.shape }).gives<Bookmark[]>(),
  'bookmarks.remove': takes({ runId, step }).gives<Bookmark[]>(),

  /** Small values that outlive the window, such as the editors' draft. A key never set gives null. */
  'settings.get': takes({ key: settingKey }).gives<unknown>(),
  'settings.set': takes({ key: settingKey, value: z.json() }).gives(),
};

export interface LibraryNotices {
  /** A run was added, labelled, bookmarked, ended or deleted, here or by another process; or, at intervals, grew. */
  library: null;
}
