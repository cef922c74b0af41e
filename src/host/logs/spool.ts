import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError, messageOf } from '../../core/errors.ts';

/** A short log never touches the disk. */
const HELD_BYTES = 4 * 2 ** 20;

/** Closes the file of a spool that nobody closed, such as that of a scenario which has left the editors. */
const forgotten = new FinalizationRegistry(closeSync);

/** Bytes, or their place in a spool's file, which stays open while `spool` is held. Any thread can read them. */
export type Spooled =
  Uint8Array | { readonly spool: object; readonly file: number; readonly position: number; readonly length: number };

/** The result must not be changed. */
export function unspool(spooled: Spooled): Uint8Array {
  if (spooled instanceof Uint8Array) return spooled;
  const bytes = new Uint8Array(spooled.length);
  readSync(spooled.file, bytes, 0, bytes.length, spooled.position);
  return bytes;
}

/** Bytes that are put aside in a temporary file. It has no name, so the system clears it away even after a kill. */
export class Spool {
  #file: number | undefined;
  #held = 0;
  #written = 0;

  put(bytes: Uint8Array): Spooled {
    const [position, { length }] = [this.#written, bytes];
    if (this.#held + length <= HELD_BYTES) {
      this.#held += length;
      return new Uint8Array(bytes);
    }
    try {
      writeFileSync((this.#file ??= this.#open()), bytes);
    } catch (error) {
      throw new InputError(`Reading a long log needs room in ${tmpdir()}: ${messageOf(error)}`);
    }
    this.#written += length;
    return { spool: this, file: this.#file, position, length };
  }

  close(): void {
    if (forgotten.unregister(this)) closeSync(this.#file!);
  }

  #open(): number {
    const path = join(tmpdir(), `furrow-${randomUUID()}`);
    const file = openSync(path, 'wx+', 0o600);
    forgotten.register(this, file, this);
    rmSync(path);
    return file;
  }
}

export function withSpool<Result>(work: (spool: Spool) => Promise<Result>): Promise<Result> {
  const spool = new Spool();
  return work(spool).finally(() => spool.close());
}
