import { expect, it } from 'vitest';
import { boundsAround, fit, panBy, roundUp, toPixel, toPoint, zoomAbout } from './viewport.ts';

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

it('rounds a scale up to 1, 2 or 5 of a power of ten', () => {
  expect([0.13, 1, 2.1, 51].map(roundUp)).toEqual([0.2, 1, 5, 100]);
});
