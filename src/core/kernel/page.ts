/**
 * An immutable piece of a state that is too large to copy whole, such as one tile of ruts. Its owner hands out the
 * same object until that piece changes, so snapshots share pages, and only new ones are hashed and stored.
 */
export interface Page {
  /** A safe integer that names the piece. Once a key has appeared in a run it stays. */
  readonly key: number;
  /** Its own whole buffer, a multiple of four bytes long. */
  readonly bytes: Uint8Array;
  /** @internal Kept from the first time that it is hashed. */
  hash?: { readonly high: number; readonly low: number };
}

/** Those of `now` that are not in `before`. Both are in order of key, and `now` has every key of `before`. */
export function changedPages(before: readonly Page[], now: readonly Page[]): Page[] {
  let next = 0;
  return now.filter((page) => {
    const earlier = before.at(next);
    if (earlier === page || earlier?.key === page.key) next++;
    return earlier !== page;
  });
}
