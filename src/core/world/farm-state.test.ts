import { describe, expect, it } from 'vitest';
import { FarmStamp, FarmState } from './farm-state.ts';
import { sinkTyre, TyrePress } from './sinkage.ts';
import { SURFACES } from './soil.ts';
import { createWorld, SurfaceSample, type World } from './world.ts';

function loadedTyre(): TyrePress {
  const tyre = new TyrePress().fit({ widthM: 0.23, radiusM: 0.33, deflectionRatio: 0.15, maxSinkageM: 0.2 });
  return Object.assign(tyre, { loadN: 2500 });
}

function sinkage(surface: Partial<SurfaceSample>): number {
  const tyre = loadedTyre();
  sinkTyre(tyre, Object.assign(new SurfaceSample(), surface));
  return tyre.sinkageM;
}

interface Pass {
  lengthM?: number;
  stepM?: number;
  yawRad?: number;
  yM?: number;
  xM?: number;
  body?: boolean;
}

/** Rolls one tyre, with or without a body 4 m by 1.6 m above it, along a line. */
function roll(world: World, farm: FarmState, pass: Pass = {}): void {
  const { lengthM = 20, stepM = 0.025, yawRad = 0, xM = -10, yM = 0.01, body = false } = pass;
  const [headingX, headingY] = [Math.cos(yawRad), Math.sin(yawRad)];
  const stamps = Array.from({ length: 5 }, () => new FarmStamp());
  const [sample, tyre] = [new SurfaceSample(), loadedTyre()];
  for (let alongM = 0; alongM <= lengthM; alongM += stepM) {
    const point = { xM: xM + alongM * headingX, yM: yM + alongM * headingY };
    world.surfaceAt(Object.assign(sample, point), { soilWater: 0.9 }, farm, 0);
    sinkTyre(tyre, sample);
    Object.assign(stamps[0], point, { touching: true, widthM: 0.25, depthM: tyre.sinkageM });
    Object.assign(stamps[4], point, { touching: body, headingX, headingY, lengthM: 4, widthM: 1.6, clearanceM: 0.35 });
    farm.stamp(stamps, { crushedByWheelsM2: 0, crushedByBodyM2: 0 });
  }
}

const loam = createWorld({ surface: 'loam', crop: true });

function rolled(pass?: Pass, world = loam): FarmState {
  const farm = new FarmState(world);
  roll(world, farm, pass);
  return farm;
}

describe('sinkage', () => {
  const soil = SURFACES.find(({ name }) => name === 'loam')!.soil!;

  it("is Maclaurin's 9.5 mm for the reference wheel at 450 kPa", () => {
    expect(sinkage({ soil, coneIndexPa: 450e3 })).toBeCloseTo(0.0095, 4);
  });

  it.each([2, 3, 4])('grows as n^(1/%i) over n passes', (passExponent) => {
    const surface = { soil: { ...soil, passExponent }, coneIndexPa: 450e3, rutM: 0 };
    const firstM = sinkage(surface);
    for (let n = 1; n <= 6; n++) {
      surface.rutM = sinkage(surface);
      expect(surface.rutM / firstM).toBeCloseTo(Math.pow(n, 1 / passExponent), 4);
    }
  });

  it('stops at the cap, and is nothing on firm ground', () => {
    expect([sinkage({ soil, coneIndexPa: 10e3 }), sinkage({ rutM: 0 })]).toEqual([0.2, 0]);
  });
});

describe('ruts', () => {
  const firstM = rolled().state.maxRutM;

  it('deepen once a pass, whatever the speed and heading', () => {
    expect(firstM).toBeGreaterThan(0.01);
    for (const stepM of [0.003, 0.11, 0.4]) {
      for (const yawRad of [0, 0.3, Math.PI / 4, Math.PI / 2, 4]) {
        expect(rolled({ stepM, yawRad, lengthM: 6 }).state.maxRutM).toBe(firstM);
      }
    }
  });

  it('deepen by the cube root of two on a second pass over loam', () => {
    const farm = rolled();
    roll(loam, farm);
    expect(farm.rutAt(0, 0) / firstM).toBeCloseTo(Math.cbrt(2), 2);
    expect(farm.rutAt(0, 0.3)).toBe(0);
  });

  it('are not dug by trembling on the spot', () => {
    const farm = rolled({ lengthM: 10 });
    const { xM } = farm.state.trails[0];
    for (let i = 0; i < 50; i++) roll(loam, farm, { xM: xM - 0.05, lengthM: 0.1 });
    expect(farm.state.maxRutM).toBe(firstM);
  });
});

describe('crop', () => {
  it.each([0, 0.5, Math.PI / 2, 3.9])('is crushed over the swept area, once, heading %f rad', (yawRad) => {
    const farm = rolled({ yawRad, body: true });
    const { crushedM2 } = farm.state;
    expect(Math.abs(crushedM2 / (24 * 1.6) - 1)).toBeLessThan(0.03);
    roll(loam, farm, { yawRad, body: true });
    expect(farm.state.crushedM2).toBe(crushedM2);
  });

  it('is crushed only in its rows, and not by a body that clears it', () => {
    const world = createWorld({ terrain: 'farm' });
    const onRow = rolled({ xM: 20, yM: 25, body: true }, world).state;
    expect(onRow.crushedM2).toBeCloseTo(20 * 0.25, 1);
    expect(onRow.crushedByBodyM2).toBe(0);
    expect(rolled({ xM: 20, yM: 25.625, body: true }, world).state.crushedM2).toBe(0);
  });
});

describe('pages', () => {
  it('grow with the ground driven over, wherever it is', () => {
    const pages = rolled({ xM: 4e6 + 0.1, yM: -3e6 + 2, lengthM: 399, stepM: 0.1, body: true }).savePages();
    expect(pages).toHaveLength(102);
    expect(Math.max(...pages.map(({ bytes }) => bytes.length))).toBeLessThan(500);
    expect(rolled({}, createWorld()).savePages()).toEqual([]);
  });

  it('stay the same objects until they change, in order of key', () => {
    const farm = rolled({ yM: 2 });
    const before = farm.savePages();
    roll(loam, farm, { xM: 1, yM: 1, lengthM: 1 });
    const after = farm.savePages();
    expect(after.filter((page) => !before.includes(page))).toHaveLength(1);
    expect(after.map(({ key }) => key)).toEqual(before.map(({ key }) => key).sort((a, b) => a - b));
  });

  it('restore a farm that then goes on alike', () => {
    const original = rolled({ body: true });
    const copy = rolled({ yawRad: 2 });
    Object.assign(copy.state, structuredClone(original.state));
    copy.loadPages(original.savePages());
    for (const farm of [original, copy]) roll(loam, farm, { yawRad: 0.1, body: true });
    expect(copy.state).toEqual(original.state);
    expect(copy.savePages()).toEqual(original.savePages());
  });
});
