import { SPEED_MPS } from './peers.ts';

/**
 * The long run of the benchmarks. It weaves round a field of crop on loam over a lossy radio, so every channel moves,
 * the wheels meet both fresh soil and old ruts, and there are timeouts to diagnose.
 */
export const SOAK = {
  world: { surface: 'loam', crop: true },
  link: { preset: 'field-wifi' },
  controller: {
    kind: 'script',
    loop: true,
    script: [
      { atS: 0, speedMps: SPEED_MPS, steeringDeg: 20 },
      { atS: 8, steeringDeg: 80 },
      { atS: 16, steeringDeg: 20 },
    ],
  },
};
