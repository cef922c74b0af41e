/** Every command ends with exactly one of these. The position is the stored value. */
export const FATES = ['in-flight', 'applied', 'superseded', 'trimmed', 'late', 'stale', 'duplicate', 'lost'] as const;
export type FateName = (typeof FATES)[number];

export const Fate = {
  /** On the link or in a queue when the run ended. */
  inFlight: 0,
  applied: 1,
  /** A newer command for the same subsystem applied in its place. */
  superseded: 2,
  /** Cut from a queue that was too deep. */
  trimmed: 3,
  /** A repeat had already stood in for its tick. */
  late: 4,
  /** Overtaken on the link by a newer one. */
  stale: 5,
  /** A second copy, made by the link. */
  duplicate: 6,
  lost: 7,
} as const;
