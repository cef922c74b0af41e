import * as fc from 'fast-check';
import { FATES, type FateName } from '../kernel/fates.ts';
import { Command, COMMAND_WIDTH } from '../link/record.ts';
import { parseScenario } from '../scenario/parse.ts';
import { DELIVERIES } from '../scenario/schema.ts';
import { Recorder } from './recorder.ts';
import { setupOf, type RunSetup } from './setup.ts';
import { Simulation, type SimulationOptions } from './simulation.ts';
import type { TimingSummary } from '../measure/summary.ts';

type Options = SimulationOptions & { readonly files?: Partial<RunSetup> };
type AfterStep = (sim: Simulation) => void;
type CommandRecord = Record<Exclude<keyof typeof Command, 'fate'>, number> & { fate: FateName; row: Float64Array };

/** `scenario` is written as in a file, and `files` stands for the contents of those that it names. */
export function simulationOf(scenario: object, { files, ...options }: Options = {}): Simulation {
  return new Simulation({ ...setupOf(parseScenario(JSON.stringify(scenario))), ...files }, options);
}

export function stepTo(sim: Simulation, step = Infinity, afterEach?: AfterStep): Simulation {
  while (!sim.ending && sim.steps < step) {
    sim.step();
    afterEach?.(sim);
  }
  return sim;
}

export function timingOf(scenario: object, options?: Options): TimingSummary {
  return stepTo(simulationOf(scenario, options)).summary().timing;
}

/** Runs to the end, and returns every command's record as an object. */
export function commandsOf(sim: Simulation, afterEach?: AfterStep): CommandRecord[] {
  const recorder = new Recorder(sim);
  const records: CommandRecord[] = [];
  do {
    while (!sim.ending && !recorder.full) {
      recorder.step();
      afterEach?.(sim);
    }
    const { commands } = recorder.takeRecords();
    for (let at = 0; at < commands.length; at += COMMAND_WIDTH) {
      records.push(Object.assign(Object.create(COLUMNS), { row: commands.subarray(at, at + COMMAND_WIDTH) }));
    }
  } while (!sim.ending);
  return records;
}

/** Reads a record's `row` by name. Copying every column of every command took longer than the run. */
const COLUMNS = {};
for (const [name, column] of Object.entries(Command)) {
  Object.defineProperty(COLUMNS, name, {
    get(this: CommandRecord) {
      return name === 'fate' ? FATES[this.row[column]] : this.row[column];
    },
  });
}

const share = (max: number) => fc.integer({ min: 0, max: 100 * max }).map((percent) => percent / 100);
const whole = (min: number, max: number) => fc.integer({ min, max });
const spans = fc.array(fc.record({ atS: share(3), ms: whole(0, 400) }), { maxLength: 2 });

/** Three seconds of a built-in controller, under any policy and a random mix of every fault. */
export const faultyScenario = fc.record({
  durationS: fc.constant(3),
  seed: whole(0, 1e6),
  delivery: fc.constantFrom(...DELIVERIES),
  controller: fc.record({
    kind: fc.constantFrom('cruise', 'path', 'script'),
    rateHz: fc.constantFrom(20, 50, 50, 100, 128),
    workMs: whole(0, 12),
    wakeJitterMs: whole(0, 6),
    stalls: spans,
    waypoints: fc.constant([
      { xM: 4, yM: 0 },
      { xM: 20, yM: 10 },
    ]),
    script: fc.constant([
      { atS: 0.5, steeringDeg: 90, driveMode: '2wd' },
      { atS: 1, throttlePercent: 30, gear: 'H' },
      { atS: 2, speedMps: 2, clear: true },
    ]),
  }),
  link: fc.record({
    delayMs: whole(0, 80),
    jitterMs: whole(0, 40),
    jitterShape: fc.constantFrom('uniform', 'normal', 'exponential', 'pareto'),
    loss: share(0.3),
    burst: fc.record({ enter: share(0.05) }),
    duplicate: share(0.3),
    reorder: share(0.3),
    inOrder: fc.boolean(),
    outages: spans,
  }),
  host: fc.record({ frameHz: fc.constantFrom(20, 60, 144), timeScale: fc.constantFrom(0.5, 1, 1, 3), stalls: spans }),
  buffer: fc.record({ clockDrift: fc.constantFrom(-0.03, 0, 0.03) }),
});

export function check<Values>(property: fc.Property<Values>, numRuns: number): Promise<void> {
  return fc.assert(property, { seed: 120, numRuns });
}
