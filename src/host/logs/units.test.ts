import { expect, test } from 'vitest';
import { endingOf, scaleBetween } from './units.ts';

test.each([
  ['km/hr', 'm/s', 1 / 3.6],
  ['MPH', 'm/s', 0.44704],
  ['knots', 'm/s', 0.514444],
  ['fps', 'm/s', 0.3048],
  ['cm / sec', 'm/s', 0.01],
  ['g', 'm/s²', 9.80665],
  ['ft/s^2', 'm/s²', 0.3048],
  ['degrees', 'rad', 0.0174533],
  ['°W', 'deg', 1],
  ['rpm', 'rad/s', 0.10472],
  ['psi', 'bar', 0.0689476],
  ['Nm', 'N·m', 1],
  ['fraction', '%', 100],
  ['V', 'v', 1],
])('one %s in %s', (from, to, scale) => expect(scaleBetween(from, to)).toBeCloseTo(scale, 5));

test.each(['m', 'ms', 'm/s²', 'deg/s', 'in/s', 'm/m', ''])('"%s" is no speed', (from) =>
  expect(scaleBetween(from, 'm/s')).toBeUndefined(),
);

test.each([
  ['speed_km_h', 'speed', 'km/h'],
  ['wheelSpeedFtPerS', 'wheel speed', 'ft/s'],
  ['speed_kph [km/h]', 'speed', 'kph'],
  ['speed_kph [mph]', 'speed kph', 'mph'],
  ['speed_deg', 'speed deg', undefined],
  ['mph', 'mph', undefined],
])('the heading %s is "%s" in %s', (heading, name, unit) => {
  const ending = endingOf(heading, ['m/s']);
  expect([ending.words.join(' '), ending.unit]).toEqual([name, unit]);
});
