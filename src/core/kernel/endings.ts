/** Why a run takes no more steps. All but the first two are mishaps, which fail a run that does not expect them. */
export const ENDINGS = {
  duration: 'Finished',
  /** By hand, before its duration. */
  stopped: 'Stopped',
  'left-map': 'Left the map',
  rollover: 'Rolled over',
  collision: 'Collided',
  fault: 'Faulted',
} as const;
export type Ending = keyof typeof ENDINGS;

export const MISHAPS = (Object.keys(ENDINGS) as Ending[]).slice(2);
