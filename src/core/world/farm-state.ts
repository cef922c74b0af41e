import { ZERO } from '../math/scalar.ts';
import type { Page } from '../kernel/page.ts';
import { CROP_CELLS_PER_M, crushTile, isFlattened } from './crush.ts';
import { Footprint } from './footprint.ts';
import type { Plot } from './plot.ts';
import { cropOfCell, type SurfaceMap } from './surface-map.ts';
import { RUT_CELLS, RUT_UNIT_M, TILE_M } from './tile.ts';
import { TileStore } from './tile-store.ts';
import type { RutReader, SurfaceSample, World } from './world.ts';

/** Where a tyre or the body is in one step. */
export class FarmStamp {
  /** False for a wheel in the air. */
  touching = false;
  /** A tyre's contact point, or the middle of the body. */
  xM = ZERO;
  yM = ZERO;
  /** A unit vector along the body. A tyre marks the way that it travels, whichever way it points. */
  headingX = ZERO;
  headingY = ZERO;
  lengthM = ZERO;
  widthM = ZERO;
  /** A tyre's sinkage below the undisturbed ground. */
  depthM = ZERO;
  /** The body's clearance: it passes over a crop no taller than this. */
  clearanceM = ZERO;
}

/** Four tyres, then the body. */
export const STAMP_COUNT = 5;
const BODY = 4;

/** What `FarmState.stamp` reports of one step. */
export interface Crushed {
  crushedByWheelsM2: number;
  crushedByBodyM2: number;
}

/** Where a tyre or the body last marked the ground. */
export class LastStamp {
  started = false;
  /** A tyre has been in the air since, so what it passed over stays as it was. */
  lifted = false;
  xM = ZERO;
  yM = ZERO;
  headingX = ZERO;
  headingY = ZERO;
  /** The rut that a tyre found there. */
  rutM = ZERO;
}

export class FarmTotals {
  crushedM2 = ZERO;
  crushedByBodyM2 = ZERO;
  maxRutM = ZERO;
  /** The four tyres, the body's leading end, and the whole body. */
  readonly trails: readonly LastStamp[] = Array.from({ length: STAMP_COUNT + 1 }, () => new LastStamp());

  constructor() {
    // Totals are shown, and ZERO is negative.
    this.crushedM2 = this.crushedByBodyM2 = this.maxRutM = 0;
  }
}

const RUT_CELLS_PER_M = RUT_CELLS / TILE_M;
const CROP_CELL_M2 = 1 / (CROP_CELLS_PER_M * CROP_CELLS_PER_M);

/**
 * A tyre reads the rut under it and then marks the ground behind it, once in each stride. A stride is longer than half a
 * rut cell's diagonal, so the cell it reads is one it has not marked. That makes one pass deepen a rut once, at any
 * speed and step, and leaves standing still without effect.
 */
const STRIDE_M = 0.125;
/** Each mark reaches back over the last, to close the wedge that a turn would leave between them. */
const OVERLAP_M = 0.02;
/** No vehicle covers this in a step. A tyre that seems to was put there by a reset. */
const LEAP_M = 2;

const footprint = new Footprint();

/** The ruts and crushed crop that one vehicle leaves. Only ground that it has marked takes memory. */
export class FarmState implements RutReader {
  /** With the pages, all that a snapshot needs. */
  readonly state = new FarmTotals();
  readonly #map: SurfaceMap;
  readonly #plots: readonly Plot[];
  readonly #tiles = new TileStore();

  constructor(world: World) {
    this.#map = world.map;
    this.#plots = world.plots;
  }

  /** Applies one step's stamps: four tyres, then the body. */
  stamp(stamps: readonly FarmStamp[], crushed: Crushed): void {
    const { trails } = this.state;
    let byWheels = 0;
    for (let wheel = 0; wheel < BODY; wheel++) {
      if (hasStridden(stamps[wheel], trails[wheel])) byWheels += this.#roll(stamps[wheel], trails[wheel]);
    }
    const byBody = this.#sweep(stamps[BODY], trails[BODY], trails[BODY + 1]);
    crushed.crushedByWheelsM2 = byWheels * CROP_CELL_M2;
    crushed.crushedByBodyM2 = byBody * CROP_CELL_M2;
    this.state.crushedM2 += (byWheels + byBody) * CROP_CELL_M2;
    this.state.crushedByBodyM2 += byBody * CROP_CELL_M2;
  }

  /** For a wheel, the rut that it found at its last stride. For any other number, the rut as it is now. */
  readRut(sample: SurfaceSample, wheel: number): void {
    const { trails } = this.state;
    if (wheel >= 0 && trails[wheel].started) sample.rutM = trails[wheel].rutM;
    else sample.rutM = this.#rutUnits(sample) * RUT_UNIT_M;
  }

  rutAt(xM: number, yM: number): number {
    return this.#rutUnits({ xM, yM }) * RUT_UNIT_M;
  }

  savePages(): readonly Page[] {
    return this.#tiles.save();
  }

  loadPages(pages: readonly Page[]): void {
    this.#tiles.load(pages);
  }

  /** Returns the number of crop cells crushed, as do `#sweep` and `#crush`. */
  #roll(tyre: FarmStamp, trail: LastStamp): number {
    if (!tyre.touching) {
      trail.lifted = true;
      return 0;
    }
    const eastM = tyre.xM - trail.xM;
    const northM = tyre.yM - trail.yM;
    const movedM = Math.sqrt(eastM * eastM + northM * northM);
    const rolled = trail.started && !trail.lifted && movedM < LEAP_M;
    trail.lifted = false;
    trail.started = true;
    trail.xM = tyre.xM;
    trail.yM = tyre.yM;
    trail.rutM = tyre.depthM > 0 ? this.#rutUnits(tyre) * RUT_UNIT_M : 0;
    if (!rolled) return 0;

    footprint.headingX = eastM / movedM;
    footprint.headingY = northM / movedM;
    footprint.lengthM = movedM + OVERLAP_M;
    footprint.widthM = tyre.widthM;
    footprint.xM = tyre.xM - (footprint.headingX * footprint.lengthM) / 2;
    footprint.yM = tyre.yM - (footprint.headingY * footprint.lengthM) / 2;
    if (tyre.depthM > 0) this.#press(Math.round(Math.min(tyre.depthM / RUT_UNIT_M, 0xffff)) | 0);
    return this.#crush(tyre);
  }

  /**
   * Going forward or back, only the leading end meets new crop. The whole body is marked once it has swung or slid
   * sideways by a stride since it last was.
   */
  #sweep(body: FarmStamp, end: LastStamp, whole: LastStamp): number {
    if (!body.touching) return 0;
    const { xM, yM, headingX, headingY, lengthM } = body;
    const turnedM = ((Math.abs(headingX - whole.headingX) + Math.abs(headingY - whole.headingY)) * lengthM) / 2;
    const slidM = Math.abs((yM - whole.yM) * whole.headingX - (xM - whole.xM) * whole.headingY);
    const aheadM = (xM - end.xM) * headingX + (yM - end.yM) * headingY;
    const swung = !whole.started || turnedM + slidM >= STRIDE_M;
    if (!swung && Math.abs(aheadM) < STRIDE_M) return 0;

    end.xM = xM;
    end.yM = yM;
    if (swung) {
      whole.started = true;
      whole.xM = xM;
      whole.yM = yM;
      whole.headingX = headingX;
      whole.headingY = headingY;
    }
    footprint.lengthM = swung ? lengthM : Math.min(lengthM, Math.abs(aheadM) + turnedM + OVERLAP_M);
    const offsetM = (aheadM < 0 ? footprint.lengthM - lengthM : lengthM - footprint.lengthM) / 2;
    footprint.xM = xM + headingX * offsetM;
    footprint.yM = yM + headingY * offsetM;
    footprint.headingX = headingX;
    footprint.headingY = headingY;
    footprint.widthM = body.widthM;
    return this.#crush(body);
  }

  #rutUnits(point: { readonly xM: number; readonly yM: number }): number {
    const column = Math.floor(point.xM * RUT_CELLS_PER_M) | 0;
    const row = Math.floor(point.yM * RUT_CELLS_PER_M) | 0;
    return this.#tiles.at(column >> 5, row >> 5).ruts[((row & 31) << 5) | (column & 31)];
  }

  /** Deepens the ruts under the footprint to at least `units`. */
  #press(units: number): void {
    footprint.bound(RUT_CELLS_PER_M);
    footprint.cover(RUT_CELLS_PER_M);
    const { firstRow, lastRow, spans } = footprint;
    for (let row = firstRow, at = 0; row <= lastRow; row++, at += 2) {
      for (let column = spans[at]; column <= spans[at + 1]; column++) {
        const tile = this.#tiles.at(column >> 5, row >> 5);
        const cell = ((row & 31) << 5) | (column & 31);
        if (tile.ruts[cell] >= units) continue;
        tile.ruts[cell] = units;
        tile.changed = true;
        if (units * RUT_UNIT_M > this.state.maxRutM) this.state.maxRutM = units * RUT_UNIT_M;
      }
    }
  }

  /** Crushes the standing crop under the footprint, a tile at a time. */
  #crush(stamp: FarmStamp): number {
    if (this.#plots.length > 0) return this.#crushPlots(stamp);
    if (this.#map.fields.length === 0) return 0;
    let cells = 0;
    let covered = false;
    footprint.bound(CROP_CELLS_PER_M);
    for (let north = footprint.firstRow >> 6; north <= footprint.lastRow >> 6; north++) {
      for (let east = footprint.firstColumn >> 6; east <= footprint.lastColumn >> 6; east++) {
        const crop = cropOfCell(this.#map, east, north);
        if (crop === null || crop.heightM <= stamp.clearanceM) continue;
        const tile = this.#tiles.at(east, north);
        if (isFlattened(tile, footprint)) continue;
        if (!covered) footprint.cover(CROP_CELLS_PER_M);
        covered = true;
        cells += crushTile(tile, crop, null, footprint);
      }
    }
    return cells;
  }

  #crushPlots(stamp: FarmStamp): number {
    let cells = 0;
    footprint.bound(CROP_CELLS_PER_M);
    footprint.cover(CROP_CELLS_PER_M);
    for (const plot of this.#plots) {
      const { crop } = plot.plan;
      if (crop === null || crop.heightM <= stamp.clearanceM) continue;
      for (let north = footprint.firstRow >> 6; north <= footprint.lastRow >> 6; north++) {
        for (let east = footprint.firstColumn >> 6; east <= footprint.lastColumn >> 6; east++) {
          const planted = plot.planted(east, north);
          if (planted !== null) cells += crushTile(this.#tiles.at(east, north), crop, planted, footprint);
        }
      }
    }
    return cells;
  }
}

/** Whether a tyre's trail is out of date. In most steps it is not. */
function hasStridden(tyre: FarmStamp, trail: LastStamp): boolean {
  const eastM = tyre.xM - trail.xM;
  const northM = tyre.yM - trail.yM;
  return eastM * eastM + northM * northM >= STRIDE_M * STRIDE_M || !tyre.touching || !trail.started;
}
