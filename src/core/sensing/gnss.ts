import { Spans } from '../clock/wall-time.ts';
import { Ring } from '../kernel/ring.ts';
import { atan2, cos, exp, sin } from '../math/elementary.ts';
import { normal, randomStream } from '../math/random.ts';
import { DEGREE, hypot } from '../math/scalar.ts';
import { vec3 } from '../math/vec3.ts';
import { FixKind, HEIGHT_ERROR_RATIO, type Fix } from '../ros/measured.ts';
import type { SensorSettings } from '../scenario/sensors.ts';
import { rotateToWorld } from '../vehicle/body/pose.ts';
import type { Polaris } from '../vehicle/polaris.ts';

const AXES = ['x', 'y', 'z'] as const;

class GnssFix implements Fix {
  kind: number = FixKind.none;
  timeS = 0;
  readonly antennaM = vec3();
  readonly footprintM = vec3();
  yawRad = 0;
  sigmaM = 0;
  yawSigmaRad = 0;
  /** How far `footprintM` was from the truth when it was measured: in all, and to the vehicle's left. */
  errorM = 0;
  leftErrorM = 0;
  /** The step at which it comes out. */
  dueStep = 0;

  /** With no fix, the last position stays. */
  follow(next: GnssFix): void {
    const { antennaM, footprintM, ...figures } = next;
    if (next.kind === FixKind.none) {
      this.kind = next.kind;
      return;
    }
    Object.assign(this, figures);
    Object.assign(this.antennaM, antennaM);
    Object.assign(this.footprintM, footprintM);
  }
}

/** A receiver with two antennas. Its error is a first-order Gauss-Markov process along each axis. */
export class Gnss {
  readonly state = {
    /** The latest to have come out, and the step at which it did. */
    fix: new GnssFix(),
    outStep: 0,
    delayed: new Ring(() => new GnssFix()),
    /** Measurements made, and the time of the latest. */
    count: 0,
    measuredS: 0,
    /** The error in units of its standard deviation. */
    wander: vec3(),
  };
  private readonly polaris: Polaris;
  private readonly stepHz: number;
  private settings!: SensorSettings;
  private floats!: Spans;
  private outages!: Spans;
  private streams!: Record<'x' | 'y' | 'z' | 'heading', number>;

  constructor(polaris: Polaris, stepHz: number) {
    this.polaris = polaris;
    this.stepHz = stepHz;
  }

  configure(settings: SensorSettings, seed: number): void {
    const stream = (name: string): number => randomStream(seed, `gnss.${name}`);
    this.settings = settings;
    this.floats = new Spans(settings.gnss.floats);
    this.outages = new Spans(settings.gnss.outages);
    this.streams = { x: stream('x'), y: stream('y'), z: stream('z'), heading: stream('heading') };
  }

  /** The receiver was on before the run, so it has a position at once, even if the run begins in an outage. */
  start(): void {
    this.measure(0, this.state.fix);
  }

  step(step: number): void {
    const { state, stepHz } = this;
    const { rateHz, latencyMs } = this.settings.gnss;
    const fixesBy = (steps: number): number => Math.floor((steps * rateHz) / stepHz + 1e-9);
    if (fixesBy(step) > fixesBy(step - 1)) {
      const fix = state.delayed.push();
      this.measure(step / stepHz, fix);
      fix.dueStep = step + Math.ceil((latencyMs * stepHz) / 1000 - 1e-9);
    }
    while (state.delayed.length > 0 && state.delayed.at(state.delayed.first).dueStep <= step) {
      state.fix.follow(state.delayed.shift());
      state.outStep = step;
    }
  }

  private measure(timeS: number, fix: GnssFix): void {
    const { polaris } = this;
    const { gnss, heading } = this.settings;
    const floating = gnss.rtk && this.floats.nextClearS(timeS) > timeS;
    const working = floating ? FixKind.float : gnss.rtk ? FixKind.rtk : FixKind.standalone;
    fix.kind = this.outages.nextClearS(timeS) > timeS ? FixKind.none : working;
    fix.timeS = timeS;
    fix.sigmaM = floating ? Math.max(gnss.floatSigmaM, gnss.sigmaM) : gnss.sigmaM;
    fix.yawSigmaRad = heading.sigmaDeg * DEGREE;

    const yawRad = polaris.yaw();
    const offRad = heading.biasDeg * DEGREE + fix.yawSigmaRad * normal(this.streams.heading, this.state.count);
    fix.yawRad = offRad === 0 ? yawRad : atan2(sin(yawRad + offRad), cos(yawRad + offRad));

    const { antennaM, footprintM } = fix;
    const { x, y, z } = polaris.baseFootprint(footprintM);
    const wander = this.wanderTo(timeS);
    Object.assign(antennaM, { x: gnss.antennaAheadM, y: gnss.antennaLeftM, z: gnss.antennaUpM });
    rotateToWorld(polaris.rig, antennaM);
    antennaM.x += x + fix.sigmaM * wander.x;
    antennaM.y += y + fix.sigmaM * wander.y;
    antennaM.z += z + fix.sigmaM * wander.z * HEIGHT_ERROR_RATIO;

    const [cosYaw, sinYaw] = [cos(fix.yawRad), sin(fix.yawRad)];
    footprintM.x = antennaM.x - (cosYaw * gnss.antennaAheadM - sinYaw * gnss.antennaLeftM);
    footprintM.y = antennaM.y - (sinYaw * gnss.antennaAheadM + cosYaw * gnss.antennaLeftM);
    footprintM.z = antennaM.z - gnss.antennaUpM;
    fix.errorM = hypot(footprintM.x - x, footprintM.y - y);
    fix.leftErrorM = cosYaw * (footprintM.y - y) - sinYaw * (footprintM.x - x);
  }

  /** Keeps exp(-dt / wanderS) of the error, and adds as much fresh noise as holds its variance at 1. */
  private wanderTo(timeS: number): Gnss['state']['wander'] {
    const { state } = this;
    const { wanderS } = this.settings.gnss;
    const kept = state.count === 0 || wanderS === 0 ? 0 : exp(-(timeS - state.measuredS) / wanderS);
    const fresh = Math.sqrt(1 - kept * kept);
    for (const axis of AXES) {
      state.wander[axis] = kept * state.wander[axis] + fresh * normal(this.streams[axis], state.count);
    }
    state.count++;
    state.measuredS = timeS;
    return state.wander;
  }
}
