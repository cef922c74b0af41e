/** Watching the files behind the editors' draft, and saving what the window makes. */
import { z } from 'zod';
import { fileToken, takes } from './rpc.ts';

export const fileCalls = {
  /** Replaces the set of watched files. */
  'files.watch': takes({ files: z.array(fileToken).max(16) }).gives(),
  /** Saves text or a picture that the window made. */
  'files.write': takes({ file: fileToken, contents: z.union([z.string(), z.instanceof(Uint8Array)]) }).gives(),
};

export interface FileNotices {
  /** A watched file was saved, replaced or deleted by another program. */
  'file-changed': { readonly file: string; readonly name: string; readonly exists: boolean };
}
