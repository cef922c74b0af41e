/** Reading, watching and saving the files that are open in the editors, and saving what the window makes. */
import { z } from 'zod';
import { MAX_JSON_CHARACTERS } from '../core/jsonc.ts';
import { fileToken, takes } from './rpc.ts';

const text = z.string().max(MAX_JSON_CHARACTERS);

export const fileCalls = {
  /** Replaces the set of watched files. */
  'files.watch': takes({ files: z.array(fileToken).max(64) }).gives(),
  /** An open file's text, with LF line ends. It is null if the file is gone, or its token has lapsed. */
  'files.read': takes({ file: fileToken }).gives<{ name: string; path: string; text: string | null }>(),
  /**
   * Saves an open file, unless it holds something other than `expected`, and gives what it holds afterwards. `from` is
   * the file that the text came from, if that is another.
   */
  'files.save': takes({ file: fileToken, text, expected: text.optional(), from: fileToken.optional() }).gives<string>(),
  /** Saves text or a picture that the window made. */
  'files.write': takes({ file: fileToken, contents: z.union([z.string(), z.instanceof(Uint8Array)]) }).gives(),
};

export interface FileNotices {
  /** A watched file was saved, replaced or deleted by another program. */
  'file-changed': { readonly file: string; readonly name: string; readonly exists: boolean };
}
