import { WHEAT, type Crop } from './surface-map.ts';

/** Estimates, for mid-season. */
export const CROPS = {
  maize: { name: 'maize', heightM: 1.4, rowSpacingM: 0.75, rowWidthM: 0.375 },
  // The Ranger's wheels fit the gaps either side of one of these rows, and its floor clears them.
  lettuce: { name: 'lettuce', heightM: 0.22, rowSpacingM: 1.25, rowWidthM: 0.5 },
  beans: { name: 'beans', heightM: 0.3, rowSpacingM: 1.25, rowWidthM: 0.625 },
  wheat: WHEAT,
} as const satisfies Record<string, Crop>;
