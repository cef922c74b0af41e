import * as fc from 'fast-check';
import { Command, COMMAND_COLUMNS, COMMAND_WIDTH, FATES } from '../link/record.ts';
import { parseScenario } from '../scenario/parse.ts';
import { DELIVERIES } from '../scenario/schema.ts';
import { Recorder } from './recorder.ts';
import { setupOf } from './setup.ts';
import { Simulation } from './simulation.ts';

export function simulationOf(scenario, { files, ...options } = {}) {
  return new Simulation({ ...setupOf(parseScenario(JSON.stringify(scenario))), ...files }, options);
}

export function stepTo(sim, step = Infinity, afterEach = () => {}) {
  while (!sim.ending && sim.steps < step) {
    sim.step();
    afterEach(sim);
  }
  return sim;
}

export function timingOf(scenario, options) {
  return stepTo(simulationOf(scenario, options)).summary().timing;
}

/** Runs to the end, and returns every command's record as an object. */
export function commandsOf(sim, afterEach = () => {}) {
  const recorder = new Recorder(sim);
  const cells = [];
  while (!sim.ending) {
    if (recorder.full) cells.push(...recorder.take().commands);
    recorder.step();
    afterEach(sim);
  }
  cells.push(...recorder.take().commands);
  return Array.from({ length: cells.length / COMMAND_WIDTH }, (_, id) => {
    const row = cells.slice(id * COMMAND_WIDTH, (id + 1) * COMMAND_WIDTH);
    const fields = Object.fromEntries(COMMAND_COLUMNS.map((name, column) => [name, row[column]]));
    return { ...fields, fate: FATES[row[Command.fate]], row };
  });
}

const share = (max) => fc.integer({ min: 0, max: 100 * max }).map((percent) => percent / 100);
const whole = (min, max) => fc.integer({ min, max });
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

export function check(property, numRuns) {
  return fc.assert(property, { seed: 120, numRuns });
}
