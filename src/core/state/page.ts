/**
 * An immutable piece of a state that is too large to copy whole, such as one tile of ruts. Its owner hands out the
 * same object until that piece changes, so snapshots share pages, and only new ones are hashed and stored.
 */
export interface Page {
  /** A safe integer that names the piece. Once a key has appeared in a run it stays. */
  readonly key: number;
  /** Its own whole buffer, a multiple of four bytes long. */
  readonly bytes: Uint8Array;
}
