/** Follows crop rows by pure pursuit, with an integrator against side slopes and steering offset. */
import { Run, type Pose, type RoutePoint } from 'furrow/program';

/** The most that drive-by-wire takes, in 1/m. */
const MAX_CURVATURE = 0.2;
/** On the way to the last point. */
const BRAKING_MPS2 = 0.7;

const run = new Run<{ speedMps: number; lookaheadM: number; steerGain: number; integralGain: number }>();

const distanceM = (a: RoutePoint, b: RoutePoint): number => Math.hypot(b.xM - a.xM, b.yM - a.yM);
const lengthM = (leg: number): number => distanceM(run.route[leg], run.route[leg + 1]);
const isLast = (leg: number): boolean => leg + 2 === run.route.length;

/** How far the vehicle is along a leg, and how far to the left of it. */
function locate(leg: number, pose: Pose): [alongM: number, leftM: number] {
  const [a, b] = run.route.slice(leg, leg + 2);
  const [east, north] = [(b.xM - a.xM) / lengthM(leg), (b.yM - a.yM) / lengthM(leg)];
  const [dx, dy] = [pose.xM - a.xM, pose.yM - a.yM];
  return [dx * east + dy * north, dy * east - dx * north];
}

/** The point that lies this far along the route from the start of a leg. */
function pointAlong(leg: number, aheadM: number): RoutePoint {
  while (aheadM > lengthM(leg) && !isLast(leg)) aheadM -= lengthM(leg++);
  const [a, b] = run.route.slice(leg, leg + 2);
  const share = aheadM / lengthM(leg);
  return { xM: a.xM + (b.xM - a.xM) * share, yM: a.yM + (b.yM - a.yM) * share };
}

let leg = 0;
let integralM2 = 0;

for (const cycle of run) {
  const { pose } = cycle;
  const { speedMps, lookaheadM, steerGain, integralGain } = run.params;
  // The first report is still crossing the link.
  if (!pose) continue;

  let [alongM, crossTrackM] = locate(leg, pose);
  while (alongM >= lengthM(leg) && !isLast(leg)) {
    console.log(`Passed waypoint ${++leg}, ${crossTrackM.toFixed(2)} m off the line`);
    [alongM, crossTrackM] = locate(leg, pose);
  }

  // Steer along the arc that meets the route one lookahead further on.
  const target = pointAlong(leg, alongM + lookaheadM);
  const bearingRad = Math.atan2(target.yM - pose.yM, target.xM - pose.xM) - pose.yawRad;
  const arc = (2 * Math.sin(bearingRad)) / distanceM(target, pose);
  integralM2 += crossTrackM * cycle.speedMps * cycle.dtS;
  const curvature = steerGain * arc - integralGain * integralM2;

  const toGoM = isLast(leg) ? lengthM(leg) - alongM : Infinity;
  cycle.curve(Math.max(-MAX_CURVATURE, Math.min(MAX_CURVATURE, curvature)));
  cycle.drive(Math.min(speedMps, Math.sqrt(2 * BRAKING_MPS2 * Math.max(0, toGoM - 0.5))));
  cycle.signal({ crossTrackM, integralM2 });
  cycle.draw('target', [target.xM, target.yM]);
}
