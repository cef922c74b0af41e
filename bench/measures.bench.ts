/** What ten measures add to a run. The runs take turns, so that a busy machine slows them alike. */
import { parseScenario } from '../src/core/scenario/parse.ts';
import { setupOf } from '../src/core/run/setup.ts';
import { Recorder } from '../src/core/run/recorder.ts';
import { Simulation } from '../src/core/run/simulation.ts';
import { cpuTimeS, median, report } from './measure.ts';

const WARM_UP_TURNS = 30;
const TURNS = 101;
const TURN_STEPS = 2400;

const MEASURES = {
  top: { of: 'vehicle.speedMps', by: 'max' },
  slowest: { of: 'vehicle.speedMps', by: 'min', fromS: 5 },
  roll: { of: 'vehicle.rollRad', by: 'absMax' },
  lag: { of: 'dbw.steeringCmdDeg - dbw.steeringDeg', by: 'rms', where: 'vehicle.speedMps > 0.5' },
  slip: { of: 'max(wheel.rl.slip, wheel.rr.slip)', by: 'p95' },
  load: { of: 'wheel.fl.loadN', by: 'mean' },
  grip: { of: 'hypot(vehicle.accelMps2, vehicle.lateralAccelMps2)', by: 'max' },
  age: { of: 'timing.commandAgeS', by: 'p95' },
  silent: { of: 'timing.timedOut', by: 'integral' },
  fuel: { of: 'energy.fuelJ', by: 'last' },
};

/** Gives a function that takes one turn, and returns its CPU time. */
function contender(measures: object, recorded: boolean): () => number {
  const scenario = { durationS: 86_400, world: { surface: 'loam' }, controller: { steeringDeg: 90 }, measures };
  const sim = new Simulation(setupOf(parseScenario(JSON.stringify(scenario))));
  const recorder = recorded ? new Recorder(sim) : null;
  let turns = 0;
  return () => {
    const startS = cpuTimeS();
    for (let step = 0; step < TURN_STEPS; step++) {
      if (recorder?.full) recorder.recycle(recorder.takeRecords());
      (recorder ?? sim).step();
    }
    const cpuS = cpuTimeS() - startS;
    // A summary after every turn would leave its garbage to be collected in the other run's time.
    if (++turns < WARM_UP_TURNS + TURNS) return cpuS;
    if (sim.ending || Object.values(sim.summary().measures!).includes(null)) throw new Error('Nothing was measured.');
    return cpuS;
  };
}

for (const recorded of [false, true]) {
  const [plain, measured] = [{}, MEASURES].map((measures) => contender(measures, recorded));
  const ratios = Array.from({ length: WARM_UP_TURNS + TURNS }, () => measured() / plain()).slice(WARM_UP_TURNS);
  const percent = 100 * (median(ratios) - 1);
  report(
    `Ten measures, ${recorded ? 'recorded' : 'as in a sweep'}`,
    `${percent.toFixed(1)}% slower (at most 15%)`,
    percent <= 15,
  );
}
