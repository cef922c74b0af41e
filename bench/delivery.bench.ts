/** A whole headless step, with controller, link, delivery and diagnosis, under each delivery policy in turn. */
import { parseScenario } from '../src/core/scenario/parse.ts';
import { DELIVERIES } from '../src/core/scenario/schema.ts';
import { setupOf } from '../src/core/run/setup.ts';
import { Simulation } from '../src/core/run/simulation.ts';
import { bytesAllocatedBy, cpuTimeS, median, report } from './measure.ts';

const WARM_UP_STEPS = 120_000;
const TURNS = 21;
const TURN_STEPS = 6000;
const ALLOCATION_STEPS = 60_000;

function drive(sim: Simulation, steps: number): void {
  for (let i = 0; i < steps; i++) sim.step();
  if (!(Math.abs(sim.polaris.speed() - 3) < 0.1)) throw new Error(`${sim.scenario.delivery} is not driving.`);
}

function timesRealTime(sim: Simulation): number {
  const startS = cpuTimeS();
  drive(sim, TURN_STEPS);
  return TURN_STEPS / sim.stepHz / (cpuTimeS() - startS);
}

function warmedUp(delivery: string): Simulation {
  const sim = new Simulation(setupOf(parseScenario('{ "durationS": 86400 }', { settings: { delivery } })));
  drive(sim, WARM_UP_STEPS);
  return sim;
}

// Measured before the other policies have run, since a real run has only its own.
const timed = warmedUp('timed');
const bytes = bytesAllocatedBy(() => drive(timed, ALLOCATION_STEPS)) / ALLOCATION_STEPS;
report('timed', `${bytes.toFixed(2)} bytes allocated a step (under 4; one boxed number is 16)`, bytes < 4);

const sims = DELIVERIES.map(warmedUp);
const turns = Array.from({ length: TURNS }, () => sims.map(timesRealTime));
const speeds = DELIVERIES.map((_, i) => median(turns.map((turn) => turn[i])));
DELIVERIES.forEach((delivery, i) => report(delivery, `${Math.round(speeds[i])}x real time (300x)`, speeds[i] >= 300));
const ratio = Math.min(...speeds) / Math.max(...speeds);
report('Slowest policy against the fastest', `${ratio.toFixed(2)}x (0.5x)`, ratio >= 0.5);
