import type { Corrections } from '../../kernel/model.ts';
import type { Vec3 } from '../../math/vec3.ts';
import type { Ground, WaterDrag } from '../../world/soil.ts';
import type { ParameterValues } from './table.ts';

export type Numbers<Name extends string> = Readonly<Record<Name, number>>;

/** The body frame is FLU with its origin at base_footprint: the middle of the rear axle, on the ground. */
export interface ChassisParameters extends Numbers<'wheelbaseM' | 'lengthM' | 'widthM' | 'angularDampingPerS'> {
  /** With people and cargo, as are the centre of mass, the inertia and the clearance. */
  readonly massKg: number;
  readonly comBodyM: Readonly<Vec3>;
  readonly inertiaKgM2: Readonly<Vec3>;
  readonly clearanceM: number;
  /** Half the air's density times the drag area. */
  readonly aeroKgPerM: number;
}

export interface WheelParameters extends Numbers<
  'staticLoadN' | 'rateNPerM' | 'bumpRateNPerM' | 'travelM' | 'dampingNsPerM' | 'widthM' | 'brakeTorqueNm'
> {
  readonly mountBodyM: Readonly<Vec3>;
  readonly mountFromComM: Readonly<Vec3>;
  /** Compression from full droop under the static load. */
  readonly sagM: number;
  /** The force here for each metre by which this spring is compressed beyond the other of its axle. */
  readonly barRateNPerM: number;
  readonly barDampingNsPerM: number;
  /** How much of the other's compression this wheel follows when it hangs free. */
  readonly barShare: number;
  /** On firm ground, m falls from the first of these by the second for each newton of load, down to the third. */
  readonly unloadedSlipStiffness: number;
  readonly slipStiffnessPerN: number;
  readonly leastSlipStiffness: number;
  /** The tyre's part of the mobility number: b D (1 + 5 deflection ratio) / (1 + 3 b / D). */
  readonly brixiusAreaM2: number;
}

/** Beyond its dead band, a pedal's effect rises evenly to the whole. */
export type PedalParameters = Numbers<'deadTimeS' | 'deadBandPercent' | 'sharePerPercent'>;

/** The table's values, resolved once, in the units that the step uses. table.ts says what each means. */
export interface PolarisParameters {
  /** Every key of the table, after overrides. */
  readonly values: ParameterValues;
  readonly corrections: Corrections;
  /** The world's, or the built-in ones where there is no world. */
  readonly ground: Ground;
  readonly waterDrag: WaterDrag;
  readonly chassis: ChassisParameters;
  /** Front left, front right, rear left, rear right. */
  readonly wheels: readonly WheelParameters[];
  /** A longer step is split, so that the suspension stays stable. */
  readonly longestStableStepS: number;
  readonly tyres: Numbers<
    'radiusM' | 'spinInertiaKgM2' | 'deflectionRatio' | 'extraRolling' | 'relaxationLengthM' | 'maxSinkageM'
  >;
  /** Angles are the steering wheel's. */
  readonly steering: Numbers<
    | 'wheelLockDeg'
    | 'roadRadPerDeg'
    | 'ackermannShare'
    | 'maxRateDegPerS'
    | 'lagS'
    | 'lockTorqueNm'
    | 'centringDistanceM'
    | 'reverseCentringShare'
    | 'deadTimeS'
    | 'offsetDeg'
    | 'halfBacklashDeg'
  >;
  readonly brakes: Numbers<'maxTorqueNm' | 'maxPressureBar' | 'lagS' | 'percentPerG'> & {
    readonly pedal: PedalParameters;
  };
  readonly throttle: PedalParameters;
  readonly engine: Numbers<
    | 'idleRadPerS'
    | 'limitRadPerS'
    | 'inertiaKgM2'
    | 'frictionNm'
    | 'indicatedEfficiency'
    | 'speedLimitMps'
    | 'reverseLimitMps'
  > & {
    readonly curveRadPerS: Float64Array;
    readonly curveTorqueNm: Float64Array;
  };
  readonly cvt: Numbers<
    | 'engageRadPerS'
    | 'firmRadPerS'
    | 'firmTorqueNm'
    | 'lowRatio'
    | 'highRatio'
    | 'lightShiftRadPerS'
    | 'fullShiftRadPerS'
    | 'backshiftLagS'
    | 'lagS'
    | 'efficiency'
    | 'engineBrakingNm'
  >;
  readonly driveline: Numbers<
    | 'highRatio'
    | 'lowRatio'
    | 'reverseRatio'
    | 'efficiency'
    | 'frontGearing'
    | 'awdArmBelowRadPerS'
    | 'shiftTimeS'
    | 'shiftBelowMps'
  >;
  readonly dbw: Numbers<
    | 'commandTimeoutS'
    | 'syncMode'
    | 'timeoutBrakePercent'
    | 'overrideShare'
    | 'steeringRateDegPerS'
    | 'steeringAccelDegPerS2'
    | 'throttleRatePercentPerS'
    | 'brakeRatePercentPerS'
  >;
  readonly drawbar: Numbers<'pullN' | 'aboveComM' | 'leftOfComM'>;
  /** Its mass and brake gain are a calibration, which the load and the real brakes do not change. */
  readonly ulc: Numbers<
    | 'accelMps2'
    | 'decelMps2'
    | 'jerkMps3'
    | 'proportionalPerS'
    | 'integralPerS2'
    | 'massKg'
    | 'brakePercentPerG'
    | 'rollingCoefficient'
    | 'holdBrakePercent'
  >;
}
