/** Files that the user opened or dropped wait here until the panel that reads their kind is mounted. */
import { useEffect, useEffectEvent } from 'react';
import { create } from 'zustand';
import type { FileGrant, FileKind } from '../../protocol/desktop.ts';
import { attempt } from '../ui/toast.ts';

const useInbox = create((): { files: readonly FileGrant[] } => ({ files: [] }));

export function deliverFile(file: FileGrant): void {
  useInbox.setState(({ files }) => ({ files: [...files, file] }));
}

/** Handles files of one kind. A tab lists the kind under `opens`, so that such a file brings it to the front. */
export function useFileHandler(kind: FileKind, handler: (file: FileGrant) => unknown): void {
  const file = useInbox(({ files }) => files.find((waiting) => waiting.kind === kind));
  const handle = useEffectEvent(handler);
  useEffect(() => {
    if (!file) return;
    useInbox.setState(({ files }) => ({ files: files.filter((other) => other !== file) }));
    void attempt(() => handle(file));
  }, [file]);
}
