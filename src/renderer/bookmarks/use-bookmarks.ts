import type { Bookmark } from '../../protocol/library.ts';
import { useQuery, type Query } from '../service/use-query.ts';
import { useLibrary } from '../state/runs.ts';

export function useBookmarks(runId: string): Query<Bookmark[]> {
  return useQuery('bookmarks.list', { runId }, { version: useLibrary(({ version }) => version) });
}
