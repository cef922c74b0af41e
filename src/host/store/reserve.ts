/** Deleting goes through the write-ahead log, and so needs room. A file beside the store holds that room until then. */
import { randomBytes } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';

/** A deletion needs about 200 kB. */
const RESERVE_BYTES = 2 ** 19;

export function reserveFile(storeFile: string): string {
  return `${storeFile}-reserve`;
}

/** The bytes are random, since some disks keep zeros in no space at all. */
export function keepReserve(storeFile: string): void {
  const file = reserveFile(storeFile);
  try {
    if (!existsSync(file)) writeFileSync(file, randomBytes(RESERVE_BYTES));
  } catch {
    // A part of one would never be made whole.
    spendReserve(storeFile);
  }
}

/** Returns whether there was one. */
export function spendReserve(storeFile: string): boolean {
  try {
    rmSync(reserveFile(storeFile));
    return true;
  } catch {
    return false;
  }
}
