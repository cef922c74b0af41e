/**
 * Steps per CPU second of the full Ranger, beside Rapier's and Jolt's vehicles on the same height field.
 *
 * The Ranger's circle is carried along by a slow weave in its steering, so that it keeps meeting fresh soil and standing
 * crop as well as its own ruts. The contenders take turns, so that a busy machine slows them alike.
 */
import { createDbwCommand, SteeringCmdType, UlcCmdType } from '../src/core/vehicle/command.ts';
import { resolvePolarisParameters } from '../src/core/vehicle/parameters.ts';
import { Polaris } from '../src/core/vehicle/polaris.ts';
import { FarmState } from '../src/core/world/farm-state.ts';
import { createWorld } from '../src/core/world/world.ts';
import { bytesAllocatedBy, cpuTimeS, median, report } from './measure.ts';
import {
  createJolt,
  createRapier,
  FIELD_NODES,
  fieldHeightM,
  ROAD_WHEEL_RAD,
  SPEED_MPS,
  STEP_S,
  type Contender,
} from './peers.ts';

const WARM_UP_STEPS = 300_000;
const TURNS = 101;
const TURN_STEPS = 2400;
const ALLOCATION_STEPS = 100_000;

/** All that is off until asked for, but sensors, which are not part of the vehicle's step. */
const ADDITIONS = {
  'steering.dead_time_s': 0.08,
  'steering.offset_deg': 3,
  'steering.backlash_deg': 4,
  'brakes.dead_time_s': 0.05,
  'brakes.dead_band_percent': 5,
  'throttle.dead_time_s': 0.05,
  'throttle.dead_band_percent': 5,
  'cvt.engine_braking_nm': 20,
  'drawbar.pull_n': 1000,
  'dbw.system_sync_mode': 2,
};

function createRanger(name: string, surface: string, marks: boolean, additions = false): Contender {
  const heightsM = Float32Array.from({ length: FIELD_NODES * FIELD_NODES }, (_, at) =>
    fieldHeightM(at % FIELD_NODES, Math.floor(at / FIELD_NODES)),
  );
  const terrain = { columns: FIELD_NODES, rows: FIELD_NODES, cellXM: 1, cellYM: 1, heightsM };
  const world = createWorld({ terrain, surface, crop: marks, roughnessM: additions ? 0.008 : 0 });
  const conditions = { soilWater: 0.5 };
  const farm = marks ? new FarmState(world) : null;
  const polaris = new Polaris(resolvePolarisParameters(undefined, world, additions ? ADDITIONS : {}));
  const command = createDbwCommand();
  Object.assign(command.steering, { enable: true, cmdType: SteeringCmdType.angle });
  Object.assign(command.ulc, { enable: true, cmdType: UlcCmdType.velocity, cmd: SPEED_MPS });
  command.enableRequest = true;
  const meanDeg = ROAD_WHEEL_RAD / polaris.parameters().steering.roadRadPerDeg;
  polaris.reset(world, 0, -25, 0, SPEED_MPS);
  return {
    name,
    drive(steps) {
      for (let step = 0; step < steps; step++) {
        // Commands come at 50 Hz.
        const now = polaris.state.steps;
        command.steering.fresh = command.ulc.fresh = (now * 5) % 12 < 5;
        if (command.steering.fresh) command.steering.cmd = meanDeg * (1 + 0.3 * Math.sin(now / 300));
        polaris.step(STEP_S, command, world, conditions, farm);
      }
    },
    speedMps: () => polaris.speed(),
    groundedWheels: () => polaris.state.groundedWheels,
  };
}

function stepsPerCpuSecond(contender: Contender): number {
  const startS = cpuTimeS();
  contender.drive(TURN_STEPS);
  const cpuS = cpuTimeS() - startS;
  const speedMps = contender.speedMps();
  if (!(Math.abs(speedMps - SPEED_MPS) < 1) || contender.groundedWheels() < 3) {
    throw new Error(`${contender.name} is not driving: ${speedMps} m/s on ${contender.groundedWheels()} wheels.`);
  }
  return TURN_STEPS / cpuS;
}

const contenders = [
  createRanger('Ranger on loam, with ruts and crop', 'loam', true),
  createRanger('Ranger on asphalt', 'asphalt', false),
  await createRapier(),
  await createJolt(),
  createRanger('Ranger on rough loam, with every addition', 'loam', true, true),
];
for (const contender of contenders) contender.drive(WARM_UP_STEPS);
const turns = Array.from({ length: TURNS }, () => contenders.map(stepsPerCpuSecond));
const ratio = (a: number, b: number): number => median(turns.map((turn) => turn[a] / turn[b]));

contenders.forEach(({ name }, i) => {
  report(name, `${Math.round(median(turns.map((turn) => turn[i])) / 1000)}k steps per CPU second`);
});
report('Ranger on loam against Rapier', `${ratio(0, 2).toFixed(2)}x (at least 3x)`, ratio(0, 2) >= 3);
report('The same with every addition', `${ratio(4, 2).toFixed(2)}x (at least 2.5x)`, ratio(4, 2) >= 2.5);
report('Ranger on loam against Jolt', `${ratio(0, 3).toFixed(2)}x`);
report('Cost of a step on loam against asphalt', `${ratio(1, 0).toFixed(2)}x (at most 2x)`, ratio(1, 0) <= 2);
// The first full collection throws away some compiled code with the objects that it refers to. That happens once.
bytesAllocatedBy(() => contenders[0].drive(WARM_UP_STEPS));
for (const contender of [0, 1, 4].map((i) => contenders[i])) {
  // The farm's tiles for new ground are counted too.
  const bytes = bytesAllocatedBy(() => contender.drive(ALLOCATION_STEPS)) / ALLOCATION_STEPS;
  report(contender.name, `${bytes.toFixed(2)} bytes allocated a step (under 4; one boxed number is 16)`, bytes < 4);
}
