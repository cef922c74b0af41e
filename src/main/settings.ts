import { EventEmitter } from 'node:events';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod/mini';
import { messageOf } from '../core/errors.ts';
import { FILE_KINDS, type FileKind } from '../protocol/desktop.ts';
import type { Log } from './log.ts';

export const fileKindSchema = z.enum(Object.keys(FILE_KINDS) as FileKind[]);
export const themeSchema = z.enum(['system', 'light', 'dark']);

// Each field falls back on its own, so one damaged value does not cost the others.
const schema = z.object({
  bounds: z.catch(z.optional(z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() })), undefined),
  maximized: z.catch(z.boolean(), false),
  theme: z.catch(themeSchema, 'system'),
  lastFolder: z.catch(z.optional(z.string()), undefined),
  trustedFolders: z.catch(z.array(z.string()), []),
  recent: z.catch(z.array(z.object({ token: z.string(), kind: fileKindSchema, path: z.string() })), []),
});

type Values = z.infer<typeof schema>;

/** What the desktop shell remembers between launches. */
export class Settings extends EventEmitter<{ change: [Partial<Values>] }> {
  #values: Values;
  readonly #file: string;
  readonly #log: Log;

  constructor(file: string, log: Log) {
    super();
    this.#file = file;
    this.#log = log;
    try {
      this.#values = schema.parse(JSON.parse(readFileSync(file, 'utf8')));
    } catch {
      this.#values = schema.parse({});
    }
  }

  get values(): Readonly<Values> {
    return this.#values;
  }

  update(changes: Partial<Values>): void {
    this.#values = { ...this.#values, ...changes };
    this.emit('change', changes);
    try {
      mkdirSync(dirname(this.#file), { recursive: true });
      writeFileSync(`${this.#file}.new`, JSON.stringify(this.#values, null, 2));
      renameSync(`${this.#file}.new`, this.#file);
    } catch (error) {
      this.#log.write('settings', `Not saved: ${messageOf(error)}`);
    }
  }
}
