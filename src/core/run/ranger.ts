import { InputError } from '../errors.ts';
import type { Part } from '../kernel/part.ts';
import type { InForce } from '../scenario/amend.ts';
import { numericOverrides } from '../scenario/parse.ts';
import type { Scenario } from '../scenario/schema.ts';
import { sourceOf } from '../scenario/traits.ts';
import { groupsOf, sampleVehicle, VEHICLE_CHANNELS } from '../vehicle/channels.ts';
import { DRIVE_MODE_NAMES, GEAR_NAMES, type DbwCommand } from '../vehicle/command.ts';
import { resolvePolarisParameters, type PolarisParameters } from '../vehicle/parameters.ts';
import { Polaris } from '../vehicle/polaris.ts';
import * as reports from '../vehicle/reports.ts';
import type { FarmState } from '../world/farm-state.ts';
import type { Conditions, World } from '../world/world.ts';
import { modelVersionOf, type RunSetup } from './setup.ts';

/** The vehicle as a part of a run: a Polaris, placed and set as the scenario says, that steps on what is in its inbox. */
export class Ranger implements Part<InForce> {
  readonly id = 'vehicle';
  readonly version = 1;
  readonly role = 'physical';
  readonly signals = VEHICLE_CHANNELS;
  readonly polaris: Polaris;
  /** `switchSetting` is where the scenario last put the AWD switch. A controller may have moved it since. */
  readonly state: { readonly polaris: object; readonly inbox: DbwCommand; switchSetting: number };
  readonly views = {
    reports: () => ({
      steering: reports.steeringReport(this.polaris),
      brake: reports.brakeReport(this.polaris),
      throttle: reports.throttleReport(this.polaris),
      gear: reports.gearReport(this.polaris),
      ulc: reports.ulcReport(this.polaris),
      system: reports.systemReport(this.polaris),
    }),
    vehicle: () => this.polaris.state,
  };
  private readonly setup: RunSetup;
  private readonly world: World;
  private readonly farm: FarmState | null;
  private readonly inbox: DbwCommand;
  private scenario: Scenario;
  private conditions!: Conditions;
  private switchSetting = 0;

  constructor(setup: RunSetup, world: World, farm: FarmState | null, inbox: DbwCommand) {
    this.setup = setup;
    this.world = world;
    this.farm = farm;
    this.inbox = inbox;
    this.scenario = setup.scenario;
    this.polaris = new Polaris(this.parametersOf(setup.scenario));
    this.state = { polaris: this.polaris.state, inbox, switchSetting: 0 };
    this.place(setup.scenario);
    this.state.switchSetting = this.polaris.state.driveMode;
  }

  configure({ scenario }: InForce): void {
    if (scenario.vehicle !== this.scenario.vehicle) this.polaris.setParameters(this.parametersOf(scenario));
    this.scenario = scenario;
    this.switchSetting = DRIVE_MODE_NAMES.indexOf(scenario.vehicle.start.driveMode);
    this.conditions = { soilWater: scenario.world.soilWater };
    // A snapshot may just have been loaded, and later parts read the pose as they are configured.
    this.polaris.refresh();
  }

  step(number: number): void {
    if (number === 1 && sourceOf(this.scenario).cyclic) this.inbox.enableRequest = true;
    if (this.state.switchSetting !== this.switchSetting) {
      this.polaris.state.driveMode = this.state.switchSetting = this.switchSetting;
    }
    this.polaris.step(1 / this.scenario.host.stepHz, this.inbox, this.world, this.conditions, this.farm);
  }

  sample(row: Float64Array, at: number): void {
    sampleVehicle(this.polaris, row, at);
  }

  sampler(keys: readonly string[]): (row: Float64Array) => void {
    const groups = groupsOf(keys);
    return (row) => sampleVehicle(this.polaris, row, 0, groups);
  }

  private place({ vehicle, world }: Scenario): void {
    const { xM, yM, yawRad, speedMps, settled, gear, driveMode } = vehicle.start;
    const [gearValue, modeValue] = [GEAR_NAMES.indexOf(gear), DRIVE_MODE_NAMES.indexOf(driveMode)];
    if (!this.world.contains(xM, yM)) {
      const message = `(${xM}, ${yM}) is off the map, or in a hole in it. Choose a start on the ground; the map's middle is (0, 0).`;
      throw new InputError([{ key: 'vehicle.start', message }]);
    }
    this.polaris.reset(this.world, xM, yM, yawRad, speedMps, settled, gearValue, modeValue, world);
    this.polaris.setUnderWay(vehicle.start);
  }

  private parametersOf({ vehicle }: Scenario): PolarisParameters {
    const overrides = numericOverrides(vehicle.overrides);
    const { setup, world } = this;
    return resolvePolarisParameters(setup.parameters, world, overrides, vehicle.occupants, modelVersionOf(setup));
  }
}
