import { HOST_SIGNALS } from '../clock/clocks.ts';
import { PACING_SIGNALS } from '../delivery/transport.ts';
import type { Channel } from '../kernel/channel.ts';
import { TIMING_SIGNALS } from '../measure/step-timing.ts';
import { TRACKING_SIGNALS } from '../measure/tracking.ts';
import { VEHICLE_CHANNELS } from '../vehicle/channels.ts';
import { FARM_SIGNALS } from '../world/marks.ts';

/** The signals with which every simulated run's list begins. Their positions are released, so others come after. */
export const CHANNELS: readonly Channel[] = [
  ...TIMING_SIGNALS,
  ...PACING_SIGNALS,
  ...HOST_SIGNALS,
  ...TRACKING_SIGNALS,
  ...VEHICLE_CHANNELS,
  ...FARM_SIGNALS,
];

const INDEX = new Map(CHANNELS.map(({ key }, index) => [key, index]));

/** The position of one of CHANNELS in a row, or -1. */
export function channelIndex(key: string): number {
  return INDEX.get(key) ?? -1;
}
