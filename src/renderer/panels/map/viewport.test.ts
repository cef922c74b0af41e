import { expect, it } from 'vitest';
import { boundsAround, fit, panBy, pointNear, toPixel, toPoint, zoomAbout } from './viewport.ts';

const SIZE = { width: 800, height: 300 };
const VIEW = { xM: 10, yM: 20, pxPerM: 4, ...SIZE };

it('draws north up and east to the right', () => {
  expect(toPixel(VIEW, { xM: 15, yM: 30 })).toEqual([420, 110]);
  expect(toPoint(VIEW, [420, 110])).toEqual({ xM: 15, yM: 30 });
});

it('keeps the ground under the pointer while zooming and panning', () => {
  const anchor = { xM: 15, yM: 30 };
  expect(toPixel({ ...SIZE, ...zoomAbout(VIEW, anchor, 2) }, anchor)).toEqual([420, 110]);
  expect(toPixel({ ...SIZE, ...panBy(VIEW, [8, -4]) }, anchor)).toEqual([428, 106]);
});

it('fits a path to the left of the legend, passing over points that are not finite', () => {
  const ends = [
    { xM: -100, yM: 5 },
    { xM: 300, yM: 6 },
  ];
  const view = { ...SIZE, ...fit(boundsAround([...ends, { xM: NaN, yM: 0 }]), SIZE, true) };
  const [[left], [right]] = ends.map((end) => toPixel(view, end));
  expect(left).toBeGreaterThan(0);
  expect(right).toBeLessThan(650);
  expect(right - left).toBeGreaterThan(550);
});

it('finds the nearest point within reach', () => {
  // They lie 20 and 8 pixels to the right of the middle.
  const points = [15, 12].map((xM) => ({ xM, yM: 20 }));
  expect([9, 7, Infinity].map((reachPx) => pointNear(VIEW, points, [400, 150], reachPx))).toEqual([1, -1, 1]);
});
