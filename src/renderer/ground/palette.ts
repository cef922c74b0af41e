/** The natural colours of the ground, which the map and the 3D view share. They are sRGB, from 0 to 255. */
import type { Surface } from '../../core/world/soil.ts';
import type { Crop } from '../../core/world/surface-map.ts';

export type Rgb = readonly [red: number, green: number, blue: number];

export const GROUNDS: Readonly<Record<string, Rgb>> = {
  asphalt: [134, 132, 128],
  gravel: [180, 170, 152],
  grass: [120, 150, 84],
  sand: [220, 196, 144],
  'loamy-sand': [200, 170, 118],
  'sandy-loam': [182, 142, 92],
  loam: [148, 116, 82],
  'silt-loam': [166, 148, 124],
  'sandy-clay-loam': [184, 128, 88],
  'clay-loam': [154, 100, 78],
  'silty-clay-loam': [116, 96, 84],
  'silty-clay': [134, 112, 112],
  clay: [168, 96, 64],
};

const CROPS: Partial<Record<string, Rgb>> = {
  maize: [66, 122, 46],
  lettuce: [122, 184, 66],
  wheat: [214, 182, 88],
  beans: [58, 132, 78],
};

export const WATER: Rgb = [62, 132, 186];
export const RUT: Rgb = [58, 36, 22];
/** No ground or crop comes near this, so damage stands out on the map. */
export const CRUSHED: Rgb = [226, 64, 52];

export function mix(from: Rgb, to: Rgb, share: number): Rgb {
  return [0, 1, 2].map((i) => from[i] + (to[i] - from[i]) * share) as unknown as Rgb;
}

export function css([red, green, blue]: Rgb, alpha = 1): string {
  return `rgb(${red} ${green} ${blue} / ${alpha})`;
}

/** A soil that a tractor.json adds looks like loam, and a firm surface like gravel. */
export function surfaceColor({ name, soil }: Surface): Rgb {
  return Object.hasOwn(GROUNDS, name) ? GROUNDS[name] : soil ? GROUNDS.loam : GROUNDS.gravel;
}

export function cropColor({ name }: Crop): Rgb {
  return CROPS[name] ?? [80, 140, 60];
}
