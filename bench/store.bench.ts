/** Opening, zooming and seeking a saved hour against a saved minute, through the calls that the window makes. */
import { join } from 'node:path';
import { parseScenario } from '../src/core/scenario/parse.ts';
import { setupOf } from '../src/core/run/setup.ts';
import { Trust } from '../src/host/programs/trust.ts';
import { prepareRun } from '../src/host/run/prepare.ts';
import { runToEnd } from '../src/host/run/run.ts';
import { dataFeature } from '../src/host/service/data.ts';
import { GrantedFiles } from '../src/host/granted-files.ts';
import { openStore, type Store } from '../src/host/store/store.ts';
import { CALLS, type CallName, type ParametersOf } from '../src/protocol/api.ts';
import { median, report, scratchFolder } from './measure.ts';
import { SOAK } from './soak.ts';

const ROUNDS = 41;
const RUNS_IN_TURN = 50;
const BUCKETS = 700;

/** Those of the charts that a first launch shows. */
const KEYS = ['queueDepth', 'lowWater', 'repeatedTicks', 'skippedCommands', 'skippedCycles', 'discardedSteps']
  .concat('commandAgeS', 'timeoutS')
  .map((name) => `timing.${name}`);

type Caller = <Name extends CallName>(name: Name, parameters: ParametersOf<Name>) => Promise<unknown>;

interface Run {
  readonly runId: string;
  readonly steps: number;
}

function serve(store: Store): Caller {
  const { handlers } = dataFeature({
    store,
    files: new GrantedFiles(),
    trust: new Trust(async () => false),
    notify: () => {},
  });
  return async (name, parameters) => handlers[name]!(CALLS[name].parameters.parse(parameters) as never);
}

async function save(store: Store, durationS: number): Promise<Run> {
  const setup = setupOf(parseScenario(JSON.stringify({ ...SOAK, durationS })));
  const { id, steps } = await runToEnd(prepareRun(store, { setup }));
  return { runId: id!, steps };
}

async function draw(call: Caller, runId: string, from: number, to: number): Promise<void> {
  await call('data.series', { runId, keys: KEYS, from, to, buckets: BUCKETS });
  await call('data.marks', { runId, from, to, buckets: BUCKETS });
}

async function open(call: Caller, { runId, steps }: Run): Promise<void> {
  await call('data.channels', { runId });
  await draw(call, runId, 0, steps);
  await call('data.events', { runId, limit: 50 });
  await call('data.values', { runId, step: steps });
}

/** From the whole run down to one second around a place, in ten equal ratios. */
async function zoom(call: Caller, { runId, steps }: Run, place: number): Promise<void> {
  for (let notch = 1; notch <= 10; notch++) {
    const span = Math.round(steps * (120 / steps) ** (notch / 10));
    const from = Math.round(place * (steps - span));
    await draw(call, runId, from, from + span);
  }
}

/** Both runs land the same distance past a keyframe, so that they have the same steps to replay. */
async function seek(call: Caller, { runId, steps }: Run, place: number): Promise<void> {
  const step = 1200 * Math.floor((place * steps) / 1200) + (Math.floor(place * 1e6) % 1200);
  await call('data.values', { runId, step });
  await call('data.traffic', { runId, from: step, to: step + 60 });
  await call('data.inspect', { runId, step });
}

/** On the wall clock, since a thread's CPU time moves in ticks that are longer than some of this work. */
async function elapsedMs(work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

/** Each round measures both runs, at a place that the golden ratio spreads evenly. */
async function compare(label: string, runs: Run[], work: (run: Run, place: number) => Promise<void>): Promise<void> {
  const timesMs: number[][] = [[], []];
  for (let round = 1; round <= ROUNDS; round++) {
    for (const [side, run] of runs.entries())
      timesMs[side].push(await elapsedMs(() => work(run, (round * 0.618034) % 1)));
  }
  const [minute, hour] = timesMs.map((times) => times.slice(5).reduce((sum, ms) => sum + ms) / (ROUNDS - 5));
  const figure = `${hour.toFixed(1)} ms / ${minute.toFixed(1)} ms = ${(hour / minute).toFixed(2)}x (at most 1.5x)`;
  report(`${label}, an hour / a minute`, figure, hour / minute <= 1.5);
}

function heapMb(): number {
  gc!();
  gc!();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1e6;
}

const folder = scratchFolder();
const store = openStore(join(folder, 'runs.db'));
try {
  const call = serve(store);
  const runs = [await save(store, 60), await save(store, 3600)];
  await compare('Opening', runs, async (run) => {
    const cold = openStore(store.file);
    await open(serve(cold), run);
    cold.close();
  });
  await compare('Zooming', runs, (run, place) => zoom(call, run, place));
  await compare('Seeking', runs, (run, place) => seek(call, run, place));

  // The map reads every saved position, so this does grow with the run.
  const path = { runId: runs[1].runId, keys: ['vehicle.xM', 'vehicle.yM'], stride: 32 };
  report("An hour's path for the map", `${(await elapsedMs(() => call('data.samples', path))).toFixed(1)} ms`);

  const backMs: number[] = [];
  for (let step = 300_000 - 1; backMs.length < ROUNDS; step--) {
    backMs.push(await elapsedMs(() => call('data.inspect', { runId: runs[1].runId, step })));
  }
  report('A step back, furthest from a keyframe', `${median(backMs).toFixed(1)} ms`);

  const heapsMb: number[] = [];
  for (let count = 0; count < RUNS_IN_TURN; count++) {
    const run = await save(store, 20);
    await open(call, run);
    await seek(call, run, 0.7);
    heapsMb.push(heapMb());
  }
  const [early, late] = [heapsMb[9], heapsMb[RUNS_IN_TURN - 1]];
  const figure = `${late.toFixed(1)} MB / ${early.toFixed(1)} MB (at most 1.1x)`;
  report(`Memory after opening ${RUNS_IN_TURN} runs / after 10`, figure, late <= 1.1 * early);
} finally {
  store.close();
}
