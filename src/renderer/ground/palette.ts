/** The natural colours of the ground, which the map and the 3D view share. They are sRGB, from 0 to 255. */
import { SURFACES } from '../../core/world/soil.ts';
import type { Crop } from '../../core/world/surface-map.ts';

export type Rgb = readonly [red: number, green: number, blue: number];

const FIRM: Partial<Record<string, Rgb>> = { asphalt: [112, 116, 122], gravel: [176, 170, 158], grass: [116, 150, 78] };
const SANDIEST: Rgb = [206, 178, 128];
const LOAMY: Rgb = [150, 116, 82];
const HEAVIEST: Rgb = [146, 100, 80];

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

const soils = SURFACES.filter(({ soil }) => soil !== null);

/** By surface class. The soils are listed from sand to clay, and shade from one to the other. */
export const SURFACE_COLORS: readonly Rgb[] = SURFACES.map((surface) => {
  const heaviness = soils.indexOf(surface) / (soils.length - 1);
  return (
    FIRM[surface.name] ??
    (heaviness < 0.4 ? mix(SANDIEST, LOAMY, heaviness / 0.4) : mix(LOAMY, HEAVIEST, (heaviness - 0.4) / 0.6))
  );
});

export function cropColor({ name }: Crop): Rgb {
  return CROPS[name] ?? [80, 140, 60];
}
