import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { SURFACES } from './soil.ts';
import { createWorld, GroundRay, SURFACE_NAMES, SurfaceSample, type World } from './world.ts';

function surfaceAt(world: World, xM: number, yM: number, soilWater: number): SurfaceSample {
  const sample = Object.assign(new SurfaceSample(), { xM, yM });
  world.surfaceAt(sample, { soilWater });
  return sample;
}

function gridWorld(columns: number, heights: number[], cellM = 1): World {
  const heightsM = Float32Array.from(heights);
  const terrain = { columns, rows: heights.length / columns, cellXM: cellM, cellYM: cellM, heightsM };
  return createWorld({ terrain, surface: 'loam' });
}

describe('terrain', () => {
  it('is two flat triangles to a cell, centred on the origin', () => {
    const world = gridWorld(2, [0, 0, 0, 4], 2);
    expect(world.heightAt(0, 0)).toBe(2);
    expect(world.heightAt(1, 0)).toBe(2);
    expect(world.heightAt(-0.5, 0.5)).toBe(1);
  });

  it('ends at its edge and at holes, where heights stay finite', () => {
    const world = gridWorld(3, [5, 5, NaN, 5, 5, NaN]);
    expect([-1, -1.01, 0.5].map((xM) => world.contains(xM, 0))).toEqual([true, false, false]);
    expect(world.heightAt(0.5, 0)).toBe(5);
    const ray = Object.assign(new GroundRay(), { originXM: 0.5, originZM: 5.5, lengthM: 1 });
    expect([world.castRay(ray), ray.offMap]).toEqual([false, true]);
  });

  it('meets a ray on a slope where trigonometry says', () => {
    const world = createWorld({ terrain: { slopeDeg: 30 } });
    const [sin, cos] = [0.5, Math.sqrt(0.75)];
    const ray = Object.assign(new GroundRay(), { originZM: 1, directionX: sin, directionZ: -cos, lengthM: 1 });
    expect(world.castRay(ray)).toBe(true);
    expect(ray.distanceM).toBeCloseTo(cos, 12);
    expect(ray.normalX).toBeCloseTo(-sin, 12);
    ray.lengthM = 0.8;
    expect([world.castRay(ray), ray.offMap]).toEqual([false, false]);
  });

  it('gives the same bits to a ray that has been elsewhere as to a fresh one', () => {
    const heights = Array.from({ length: 49 }, (_, at) => 0.3 * Math.sin(at * at));
    const worlds = [gridWorld(7, heights, 0.7), createWorld({ terrain: { slopeDeg: 5 } })];
    const used = new GroundRay();
    for (let i = 0; i < 2000; i++) {
      const world = worlds[Number(i % 100 === 0)];
      const place = { originXM: 2.3 * Math.sin(i / 90), originYM: 2.3 * Math.cos(i / 70), originZM: 0.8 };
      const [again, afresh] = [used, new GroundRay()].map((ray) => {
        Object.assign(ray, place, { directionX: 0.28, directionZ: -0.96, lengthM: 1.2, likelyM: 0.8 });
        return world.castRay(ray) ? [ray.distanceM, ray.xM, ray.normalX, ray.normalY] : ray.offMap;
      });
      expect(again).toEqual(afresh);
    }
  });

  it('refuses a grid whose heights do not fill it', () => {
    const terrain = { columns: 3, rows: 3, cellXM: 1, cellYM: 1, heightsM: new Float32Array(8) };
    expect(() => createWorld({ terrain })).toThrow('a height for each node');
  });

  it('puts every hit on both the ray and the ground, and misses none that ends underground', async () => {
    const between = (min: number, max: number): fc.Arbitrary<number> => fc.double({ min, max, noNaN: true });
    const heights = fc.array(between(0, 0.6), { minLength: 169, maxLength: 169 });
    const lean = between(-0.6, 0.6);
    const property = fc.property(heights, lean, lean, between(0.61, 1.5), (list, directionX, directionY, originZM) => {
      const world = gridWorld(13, list, 0.25);
      const directionZ = -Math.sqrt(1 - directionX * directionX - directionY * directionY);
      const ray = Object.assign(new GroundRay(), { originZM, directionX, directionY, directionZ, lengthM: 1 });
      ray.likelyM = originZM - 0.6;
      if (world.castRay(ray)) {
        expect(originZM + ray.distanceM * directionZ).toBeCloseTo(world.heightAt(ray.xM, ray.yM), 4);
        expect(ray.xM).toBeCloseTo(ray.distanceM * directionX, 9);
      } else expect(originZM + directionZ).toBeGreaterThan(world.heightAt(directionX, directionY));
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('soil', () => {
  it('has the cone index of a hand calculation', () => {
    // Saturated loam holds 32.2 % water by mass. Its fit gives 832 kPa, working leaves 24.5 %, and the limit is 2500.
    const { coneIndexPa } = surfaceAt(createWorld({ surface: 'loam' }), 0, 0, 1);
    expect(coneIndexPa / 1000).toBeCloseTo(1 / (1 / (832 * 0.245) + 1 / 2500), 0);
  });

  it('is softer the wetter it is, in every class', () => {
    for (const { name } of SURFACES.filter(({ soil }) => soil)) {
      const world = createWorld({ surface: name });
      const indices = [0, 0.2, 0.405, 0.41, 0.8, 1].map((water) => surfaceAt(world, 0, 0, water).coneIndexPa);
      indices.slice(1).forEach((index, i) => expect(index).toBeLessThan(indices[i]));
    }
  });

  it('makes grass slippery when wet, and leaves asphalt alone', () => {
    const friction = (surface: string, water: number): number =>
      surfaceAt(createWorld({ surface }), 0, 0, water).friction;
    expect([friction('grass', 0.5), friction('grass', 1), friction('asphalt', 1)]).toEqual([0.55, 0.3, 0.85]);
  });

  it('is wetter in a hollow, and not on an even slope', () => {
    const ground = (height: (x: number, y: number) => number): World =>
      gridWorld(
        21,
        Array.from({ length: 441 }, (_, i) => height((i % 21) - 10, Math.floor(i / 21) - 10)),
        4,
      );
    const [bowl, slope] = [ground((x, y) => 0.05 * (x * x + y * y)), ground((x) => x)];
    expect(surfaceAt(bowl, 0, 0, 0.5).soilWater).toBeCloseTo(0.875, 6);
    expect(surfaceAt(bowl, 0, 0, 0).soilWater).toBe(0);
    expect(surfaceAt(slope, -36, 0, 0.5).soilWater).toBeCloseTo(0.5, 4);
  });

  it('names the choices for an unknown surface', () => {
    expect(() => createWorld({ surface: 'mud' })).toThrow(/asphalt, gravel, grass, sand/);
  });
});

describe('the farm', () => {
  const farm = createWorld({ terrain: 'farm' });
  const nameAt = (xM: number, yM: number): string => SURFACE_NAMES[surfaceAt(farm, xM, yM, 0.5).surfaceClass];

  it('follows from its seed', () => {
    expect(createWorld({ terrain: 'farm', seed: 1 }).terrain.grid).toEqual(farm.terrain.grid);
    expect(createWorld({ terrain: 'farm', seed: 2 }).heightAt(0, 0)).not.toBe(farm.heightAt(0, 0));
  });

  it('has a lane, headlands and five fields of different soils', () => {
    expect([nameAt(0, 0), nameAt(84, 50)]).toEqual(['gravel', 'grass']);
    const corners = farm.map.fields.map(({ bounds }) => [bounds!.westM, bounds!.southM]);
    expect(corners.map(([xM, yM]) => surfaceAt(farm, xM, yM, 0.5).field)).toEqual([1, 2, 3, 4, 5]);
    expect(new Set(corners.map(([xM, yM]) => nameAt(xM, yM))).size).toBe(5);
  });

  it('fills its hollow as the soil gets wetter', () => {
    expect(surfaceAt(farm, 72, -58, 0.2).waterDepthM).toBe(0);
    expect(surfaceAt(farm, 72, -58, 1).waterDepthM).toBeCloseTo(0.35, 6);
    expect(surfaceAt(farm, 72, -58, 0.5)).toMatchObject({ soilWater: 1 });
    expect(surfaceAt(farm, 92, -58, 1).waterDepthM).toBe(0);
  });
});
