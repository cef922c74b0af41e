import type { Channel } from '../kernel/channel.ts';
import type { FarmState } from './farm-state.ts';

export const FARM_CHANNELS: readonly Channel[] = [
  { key: 'farm.crushedM2', unit: 'm²', meaning: 'Crop crushed so far, by tyres or by the body', aggregate: 'total' },
  { key: 'farm.maxRutM', unit: 'm', meaning: 'The deepest rut so far', aggregate: 'level' },
];

/** Writes `FARM_CHANNELS` into `row` from index `at`. */
export function sampleFarm(farm: FarmState | null, row: Float64Array, at: number): void {
  row[at] = farm === null ? 0 : farm.state.crushedM2;
  row[at + 1] = farm === null ? 0 : farm.state.maxRutM;
}
