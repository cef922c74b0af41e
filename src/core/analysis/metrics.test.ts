import { expect, it } from 'vitest';
import type { EventKind } from '../kernel/events.ts';
import { measureStop, metricDeltas, withLikeStops } from './metrics.ts';
import { recordingOf, rows } from './recording.fixture.ts';
import type { Recording } from './recording.ts';

/** Drives north-east at 8 m/s, and from step 240 slows at a steady rate. */
function braking(decelerationMps2: number, events: [EventKind, number][] = [['brake', 240]]): Recording {
  const brakingS = (step: number): number => Math.min(Math.max(0, step - 240) / 120, 8 / decelerationMps2);
  const speed = (step: number): number => 8 - decelerationMps2 * brakingS(step);
  const along = (step: number): number => (8 * Math.min(step, 240)) / 120 + ((8 + speed(step)) / 2) * brakingS(step);
  return recordingOf(
    {
      'vehicle.speedMps': rows(900, speed),
      'vehicle.xM': rows(900, (step) => 0.6 * along(step)),
      'vehicle.yM': rows(900, (step) => 0.8 * along(step)),
    },
    { events },
  );
}

it('measures a stop from 8 m/s at 4 m/s² as 8 m in 2 s', () => {
  const stop = measureStop(braking(4), 240)!;
  expect(stop.distanceM).toBeCloseTo(8, 2);
  expect(stop.timeS).toBeCloseTo(2, 1);
  expect(stop.peakDecelerationMps2).toBeCloseTo(4, 3);
  expect(stop.entrySpeedMps).toBe(8);
});

it('has no stop for a vehicle that stands already or never does', () => {
  expect(measureStop(braking(4), 800)).toBeNull();
  expect(measureStop(braking(0.1), 240)).toBeNull();
});

it('measures a stop that nobody asked for from the aligning event, or else from the onset that led to the stop', () => {
  const run = braking(4, [
    ['brake', 30],
    ['outage', 120],
    ['brake', 240],
    ['brake', 700],
  ]);
  expect(withLikeStops([run], { by: 'step' })[0].stop.distanceM).toBeCloseTo(8, 2);
  expect(withLikeStops([run], { by: 'event', event: 'outage', occurrence: 1 })[0].stop.distanceM).toBeCloseTo(16, 2);
});

it('gives the run less the baseline, and no delta where only one of them stops', () => {
  const [firm, soft, none] = withLikeStops(
    [4, 2, 0.1].map((rate) => braking(rate)),
    { by: 'step' },
  );
  expect(metricDeltas(firm, soft)[0].delta).toBeCloseTo(8, 2);
  expect(metricDeltas(firm, none)[0]).toMatchObject({ key: 'stop.distanceM', run: null, delta: null });
});
