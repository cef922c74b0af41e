/**
 * Rises with each correction that alters a result. A run keeps the version that it was made with, and replays by it.
 * A change to what parts keep in their state needs no new version, since keyframes are only a cache.
 */
export const MODEL_VERSION = 2;

/**
 * The version that brought each correction. Only what cannot be a parameter or a scenario key is listed: those say for
 * themselves what an older run gets.
 */
const SINCE = {
  /** The speed controller measures the rear wheels, and not the ground. */
  ulcReadsWheels: 2,
  /** It starts with the ground's resistance learnt, and remembers that through a stop. */
  ulcKeepsLoad: 2,
  /** On soil, a tyre that is not driving has the soil's friction, and not the grip of lugs that dig. */
  soilSlides: 2,
  /** A bank or a crash landing ends the run. */
  collisions: 2,
  /** Like a gear command, a drive-mode command is ignored while drive-by-wire is disabled. */
  driveModeNeedsEnable: 2,
  /** A path controller passes over the standstills and backward steps of a recorded track. */
  tidiesWaypoints: 2,
} as const;

export type Corrections = Readonly<Record<keyof typeof SINCE, boolean>>;

/** Which corrections a version of the model has. */
export function correctionsOf(version: number): Corrections {
  return Object.fromEntries(Object.entries(SINCE).map(([name, since]) => [name, version >= since])) as Corrections;
}

/** Whether this build can simulate as that version of the model did. */
export function isKnownModel(version: number): boolean {
  return Number.isInteger(version) && version >= 1 && version <= MODEL_VERSION;
}

/** What to tell whoever looks at, or runs again, something made by an earlier model. Null for any other. */
export function describeOlderModel(version: number): string | null {
  if (!isKnownModel(version) || version === MODEL_VERSION) return null;
  return `Simulated by model ${version}, which first made it. A fresh run of its scenario uses model ${MODEL_VERSION}, and may differ.`;
}
