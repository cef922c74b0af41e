import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError, messageOf } from '../../core/errors.ts';

/** A short log never touches the disk. */
const HELD_BYTES = 4 * 2 ** 20;

/** Closes the file of a spool that nobody closed, such as that of a scenario which has left the editors. */
const forgotten = new FinalizationRegistry(closeSync);

/** Bytes that are put aside in a temporary file. It has no name, so the system clears it away even after a kill. */
export class Spool {
  #file: number | undefined;
  #held = 0;
  #written = 0;

  /** Gives what reads them back. What that returns must not be changed. */
  put(bytes: Uint8Array): () => Uint8Array {
    const [position, { length }] = [this.#written, bytes];
    if (this.#held + length <= HELD_BYTES) {
      this.#held += length;
      return constantly(new Uint8Array(bytes));
    }
    try {
      writeFileSync((this.#file ??= this.#open()), bytes);
    } catch (error) {
      throw new InputError(`Reading a long log needs room in ${tmpdir()}: ${messageOf(error)}`);
    }
    this.#written += length;
    return () => {
      const back = new Uint8Array(length);
      readSync(this.#file!, back, 0, length, position);
      return back;
    };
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

function constantly(bytes: Uint8Array): () => Uint8Array {
  return () => bytes;
}
