/** Watching the files behind the editors' draft. */
import { z } from 'zod';
import { fileToken, takes } from './rpc.ts';

export const fileCalls = {
  /** Replaces the set of watched files. */
  'files.watch': takes({ files: z.array(fileToken).max(16) }).gives(),
};

export interface FileNotices {
  /** A watched file was saved, replaced or deleted by another program. */
  'file-changed': { readonly file: string; readonly name: string; readonly exists: boolean };
}
