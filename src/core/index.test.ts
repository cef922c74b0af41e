import { expect, it } from 'vitest';
import * as core from './index.ts';

it('exports these names, none of which a release may take away', () => {
  const names = `InputError
    NetCommandBuffer APPLY_AT_NEXT_STEP CommandClock CyclicTimer CycleContext GameLoop NetPacing firstCommandToSend
    NET_COMMAND_REDUNDANCY Runner RunnerStateError COMMAND_DUE_TOLERANCE_S TimedCommands
    BrakeCmdType createDbwCommand DriveMode Gear SteeringCmdType ThrottleCmdType UlcCmdType
    loadPolarisParameters PARAMETERS Polaris PolarisStepInfo FarmState createWorld SurfaceSample
    amendScenario parseScenario channelIndex CHANNELS MODEL_VERSION setupOf Simulation`;
  expect(Object.keys(core).sort()).toEqual(names.split(/\s+/).sort());
});

it('is enough to drive a Ranger on soil', () => {
  const world = core.createWorld({ surface: 'loam' });
  const polaris = new core.Polaris(core.loadPolarisParameters('{}', world, {}, -1));
  const [command, farm] = [core.createDbwCommand(), new core.FarmState(world)];
  Object.assign(command.ulc, { fresh: true, enable: true, cmdType: core.UlcCmdType.velocity, cmd: 2 });
  command.enableRequest = true;
  polaris.reset(world, 0, 0, 0);
  while (polaris.timeS < 6) polaris.step(1 / 120, command, world, { soilWater: 0.5 }, farm);
  expect(polaris.speed()).toBeCloseTo(2, 1);
  expect(farm.rutAt(4, 0.66)).toBeGreaterThan(0);
});

it('gives a Polaris its own copy of the parameters, and the sum of its steps as its time', () => {
  const world = core.createWorld();
  const parameters = structuredClone(core.loadPolarisParameters('{}', world));
  const { massKg } = parameters.chassis;
  const polaris = new core.Polaris(parameters);
  parameters.chassis.massKg = 1;
  expect(polaris.parameters().chassis.massKg).toBe(massKg);

  for (const dt of [0.01, 0.01, 0.002, 0.005, 0.005])
    polaris.step(dt, core.createDbwCommand(), world, { soilWater: 0 });
  expect(polaris.timeS).toBeCloseTo(0.032, 15);
});
