/** Where the vehicle was and which way it faced, from whatever the log has of that. */
import { toMetres, type Origin } from '../../core/world/earth.ts';
import { LATITUDE, LONGITUDE } from './channels.ts';
import { derived, firstValue, type Column, type Columns } from './columns.ts';
import { samplerOf, type Sample } from './sampler.ts';
import type { Spool } from '../logs/spool.ts';
import { Track } from '../logs/track.ts';

/** Positions that begin further out than this are a map's, such as UTM, and single precision would blur them. */
const FAR_M = 10_000;
/** A heading is taken over this much of the path, which is long beside a good fix's noise. */
const CHORD_M = 1;
const COURSE_INTERVAL_NS = 50e6;
const MOVING_MPS = 0.2;

const [X, Y, YAW] = ['vehicle.xM', 'vehicle.yM', 'vehicle.yawRad'];
const wrapped = (rad: number): number => rad - 2 * Math.PI * Math.round(rad / (2 * Math.PI));

export interface Span {
  readonly startNs: number;
  readonly endNs: number;
}

/** Adds what `columns` lacks of the pose. Gives the origin, if the positions are from GPS. */
export function addPose(columns: Columns, span: Span, spool: Spool, given: Origin | undefined): Origin | undefined {
  const origin = columns.has(X) && columns.has(Y) ? bringNear(columns, span) : addFixes(columns, span, given);
  if (columns.has(X) && columns.has(Y) && !columns.has(YAW)) addCourse(columns, span, spool);
  if (!columns.has('vehicle.distanceM')) addDistance(columns);
  return origin;
}

function bringNear(columns: Columns, { startNs, endNs }: Span): undefined {
  for (const key of [X, Y]) {
    const column = columns.get(key)!;
    const offsetM = Math.round(firstValue(column, startNs, endNs));
    if (!(Math.abs(offsetM) > FAR_M)) continue;
    const open: Column['open'] = (how) => {
      const sample = column.open(how);
      return (timeNs) => sample(timeNs) - offsetM;
    };
    columns.set(key, { ...column, origin: `${column.origin}, less ${offsetM} m`, open });
  }
}

/** Fixes may be a second apart, so they are joined by lines. */
function addFixes(columns: Columns, { startNs, endNs }: Span, given: Origin | undefined): Origin | undefined {
  const [latitude, longitude] = [columns.get(LATITUDE), columns.get(LONGITUDE)];
  const [latitudeDeg, longitudeDeg] = [latitude, longitude].map((column) => firstValue(column, startNs, endNs));
  if (!latitude || !longitude || !(Math.abs(latitudeDeg) <= 89 && Math.abs(longitudeDeg) <= 180)) return undefined;
  const origin = given ?? { latitudeDeg, longitudeDeg };
  // Degrees are linear in metres, so three points give the whole of `toMetres`.
  const [east, north] = [
    [0, 1e-3],
    [1e-3, 0],
  ].map(([up, right]) =>
    toMetres(origin, { latitudeDeg: origin.latitudeDeg + up, longitudeDeg: origin.longitudeDeg + right }),
  );
  for (const [key, axis, chief] of [
    [X, 'xM', longitude],
    [Y, 'yM', latitude],
  ] as const) {
    const open = (): Sample => {
      const [up, right] = [latitude.open({ joins: true }), longitude.open({ joins: true })];
      return (timeNs) =>
        1e3 * (north[axis] * (up(timeNs) - origin.latitudeDeg) + east[axis] * (right(timeNs) - origin.longitudeDeg));
    };
    columns.set(...derived(key, `${chief.origin}, joined by lines`, open, latitude.firstNs));
  }
  return origin;
}

/** The direction of travel, turned round while the speed is negative. Standing still does not change it. */
function addCourse(columns: Columns, { startNs, endNs }: Span, spool: Spool): void {
  const [x, y] = [X, Y].map((key) => columns.get(key)!.open({ joins: true }));
  const speed = columns.get('vehicle.speedMps')?.open();
  const track = new Track(spool);
  let [from, yawRad] = [{ timeNs: NaN, xM: NaN, yM: NaN }, 0];
  for (let timeNs = startNs; timeNs <= endNs; timeNs += COURSE_INTERVAL_NS) {
    const [xM, yM, speedMps] = [x(timeNs), y(timeNs), speed?.(timeNs) ?? NaN];
    const chordM = Math.hypot(xM - from.xM, yM - from.yM);
    const isMoving = !(Math.abs(speedMps) < MOVING_MPS);
    if (isMoving && chordM < CHORD_M) continue;
    if (isMoving && chordM >= CHORD_M) {
      yawRad += wrapped(Math.atan2(yM - from.yM, xM - from.xM) + (speedMps < 0 ? Math.PI : 0) - yawRad);
      if (track.count === 0) track.add(startNs, yawRad);
      track.add((from.timeNs + timeNs) / 2, yawRad);
    }
    from = { timeNs, xM, yM };
  }
  if (track.count === 0) return;
  const open = (): Sample => {
    const [course, east] = [samplerOf(track, { holds: true, joins: true, endNs }), columns.get(X)!.open()];
    return (timeNs) => (Number.isNaN(east(timeNs)) ? NaN : wrapped(course(timeNs)));
  };
  columns.set(...derived(YAW, 'the direction of travel', open));
}

/** From the speed if there is one, since a fix wanders while the vehicle stands. A gap adds nothing. */
function addDistance(columns: Columns): void {
  const [speed, x, y] = ['vehicle.speedMps', X, Y].map((key) => columns.get(key));
  if (!speed && !(x && y)) return;
  const open = (): Sample => {
    const [speedAt, xAt, yAt] = [speed, ...(speed ? [] : [x, y])].map((column) => column?.open());
    const last = { timeNs: NaN, xM: NaN, yM: NaN, distanceM: 0 };
    return (timeNs) => {
      const xM = xAt?.(timeNs) ?? NaN;
      const yM = yAt?.(timeNs) ?? NaN;
      const stepM = speedAt
        ? (Math.abs(speedAt(timeNs)) * (timeNs - last.timeNs)) / 1e9
        : Math.hypot(xM - last.xM, yM - last.yM);
      last.timeNs = timeNs;
      last.xM = xM;
      last.yM = yM;
      return (last.distanceM += stepM || 0);
    };
  };
  columns.set(...derived('vehicle.distanceM', speed ? 'the speed' : 'the positions', open));
}
