/** A bundle of a run that the store already has may bring new labels. They are added, and none that is here is lost. */
import { plural } from '../../core/wording.ts';
import { bookmark, runLabels } from '../../protocol/library.ts';
import type { SavedRun } from '../store/saved-run.ts';
import type { BundleRecord } from './bundle-format.ts';

type Sent = Pick<BundleRecord & { kind: 'run' }, 'summary' | 'setup' | 'notes' | 'tags' | 'bookmarks'>;

/** Returns what it did, in sentences. */
export function mergeLabels(run: SavedRun, sent: Sent): string {
  const own = run.outline();
  const [gained, remarks]: string[][] = [[], []];

  const { name } = sent.summary;
  const unnamed = sent.setup.scenario.name;
  if (name !== own.name && name !== unnamed) {
    if (own.name === unnamed) {
      run.edit({ name });
      gained.push(`the name "${name}"`);
    } else remarks.push(`It keeps its name here, though the bundle calls it "${name}".`);
  }

  const notes = mergeNotes(own.notes, sent.notes);
  if (!runLabels.shape.notes.safeParse(notes).success) remarks.push("The bundle's notes do not fit beside its own.");
  else if (notes !== own.notes) {
    run.edit({ notes });
    gained.push('new notes');
  }

  const tags = [...new Set([...own.tags, ...sent.tags])];
  if (!runLabels.shape.tags.safeParse(tags).success) remarks.push("The bundle's tags do not fit beside its own.");
  else if (tags.length > own.tags.length) {
    run.edit({ tags });
    gained.push(plural(tags.length - own.tags.length, 'tag'));
  }

  const marked = new Map(run.bookmarks().map(({ step, note }) => [step, note]));
  const merged = sent.bookmarks.map(({ step, note }) => ({ step, note: mergeNotes(marked.get(step) ?? '', note) }));
  const changed = merged.filter(({ step, note }) => note !== marked.get(step));
  const fitting = changed.filter((each) => bookmark.safeParse(each).success);
  for (const { step, note } of fitting) run.setBookmark(step, note);
  const added = fitting.filter(({ step }) => !marked.has(step)).length;
  if (added > 0) gained.push(plural(added, 'bookmark'));
  if (fitting.length > added) gained.push(`more text in ${plural(fitting.length - added, 'bookmark')}`);
  if (changed.length > fitting.length) remarks.push("Some of the bundle's bookmarks do not fit beside its own.");

  if (gained.length > 0) remarks.unshift(`It gained ${new Intl.ListFormat('en-GB').format(gained)}.`);
  return remarks.join(' ') || 'The bundle has nothing new.';
}

/** Nobody can tell which of two texts is the later, so the lines that only the bundle has go below the others. */
function mergeNotes(own: string, sent: string): string {
  if (own.includes(sent)) return own;
  if (sent.includes(own)) return sent;
  const known = new Set(own.split('\n'));
  return [own, ...sent.split('\n').filter((line) => line.trim() && !known.has(line))].join('\n');
}
