/** A run that comes from someone else must not choose the files that Furrow reads, or the addresses that it uses. */
import { bridgeOptions } from '../../core/scenario/outside.ts';
import type { Scenario } from '../../core/scenario/schema.ts';
import type { RunSetup } from '../../core/run/setup.ts';

/**
 * Where a file lay on one computer means something else on another, and may say more than the sender meant to.
 * Without its folder, a program is never started.
 */
export function withoutPaths({ vehiclePath, programFolder, ...setup }: RunSetup): RunSetup {
  return setup;
}

/** No result depends on them, and a reset or a copy of the run would listen or connect there. */
export function withoutAddresses(scenario: Scenario): Scenario {
  const { connect, host, origins, relay, ...rest } = scenario.bridge;
  return { ...scenario, bridge: bridgeOptions.parse({ ...rest, ...(relay && { relay: 'localhost' }) }) };
}
