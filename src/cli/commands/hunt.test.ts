import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openTrial } from '../../host/studies/hunt/hand-back.ts';
import { Hunt } from '../../host/studies/hunt/hunt.ts';
import { Trials } from '../../host/studies/hunt/trials.ts';
import { createSimulation } from '../../host/run/run.ts';
import { drive } from '../../host/run/drive.ts';
import { amended } from '../../host/studies/sweep/sweep.ts';
import { setupFrom, temporaryStore } from '../../host/store/store.fixture.ts';
import { huntChoices } from '../../protocol/hunt.ts';
import { Terminal } from '../program.fixture.ts';

/** At 8 m/s a brake command that comes 40 ms late adds 0.32 m. Only an outage just then can do that. */
const STOP = {
  durationS: 16,
  world: { marks: false },
  vehicle: { start: { speedMps: 8, gear: 'H' } },
  controller: { kind: 'script', speedMps: 8, script: [{ atS: 13.3, brakePercent: 100 }] },
};
const OUTAGE = ['--vary', 'link.outages[0].ms=0..55'];

function stopWithin(extraM) {
  const sim = createSimulation({ setup: setupFrom(STOP) });
  drive(sim);
  return { ...STOP, expect: { 'stop.distanceM': { max: sim.summary().stop.distanceM + extraM } } };
}

test('finds the one moment at which a short outage matters, drops what does not, and hands back a failing scenario', async () => {
  const terminal = new Terminal();
  const file = terminal.write(
    'stop.jsonc',
    `// Mine.\n${JSON.stringify({ ...stopWithin(0.25), vehicle: { ...STOP.vehicle, file: 'ranger.json' } })}`,
  );
  terminal.write('ranger.json', {});
  mkdirSync(join(terminal.folder, 'tests'));
  const out = join(terminal.folder, 'tests', 'regression.jsonc');
  const vary = [...OUTAGE, '--vary', 'world.soilWater=0.5..1'];
  const { code, stdout } = await terminal.furrow('hunt', file, ...vary, '--out', out, '--workers', '2', '--json');
  const { found, runs, varied, text, id, step, cleanId } = JSON.parse(stdout);

  expect([code, found, Object.keys(varied)]).toEqual([1, true, ['link.outages[0].ms', 'link.outages[0].atS']]);
  // The window is some 30 ms of 16 s, so chance would need about five hundred.
  expect(runs).toBeLessThanOrEqual(100);
  // Two commands, 20 ms apart, must be lost.
  expect(varied['link.outages[0].ms']).toBeLessThan(30);
  expect(text).toMatch(/^An outage of [\d.]+ ms at 13\.[23]\d* s, as braking begins, adds 0\.[23]\d? m to the stop\.$/);
  expect(step).toBeGreaterThan(13 * 120);
  expect([(await terminal.json('show', id)).passed, (await terminal.json('show', cleanId)).passed]).toEqual([
    false,
    true,
  ]);

  expect(readFileSync(out, 'utf8')).toContain('// Mine.');
  const milder = `link.outages[0].ms=${0.9 * varied['link.outages[0].ms']}`;
  expect([
    (await terminal.furrow('run', out, '--no-save')).code,
    (await terminal.furrow('run', out, '--no-save', '--set', milder)).code,
  ]).toEqual([1, 0]);
  expect(await terminal.json('hunt', file, ...vary, '--workers', '1')).toMatchObject({ varied, runs, text });
});

test('claims no proof when nothing fails, and merges only a whole set of its own shards', async () => {
  const terminal = new Terminal();
  const hunt = ['hunt', terminal.write('stop.json', stopWithin(1)), ...OUTAGE, '--runs', '16'];
  const shards = [];
  for (const shard of ['1/2', '2/2'])
    shards.push(terminal.write(`${shard[0]}.json`, await terminal.json(...hunt, '--shard', shard)));
  const merged = await terminal.json(...hunt, '--merge', ...shards);
  expect(merged).toMatchObject({
    found: false,
    runs: 16,
    text: expect.stringMatching(/in 16 runs, which does not prove.* stop.distanceM [1-6]\d% of the way/),
  });
  expect((await terminal.furrow(...hunt, '--merge', shards[0])).stderr).toContain('missing: 2/2');
  expect((await terminal.furrow(...hunt, '--set', 'link.delayMs=1', '--merge', ...shards)).stderr).toMatch(
    /1\.json.*another scenario/,
  );
});

test('resumes without running a trial again, and lists the bounds that broke apart', async () => {
  const store = temporaryStore();
  const bounds = { 'timing.timeoutCount': { max: 0 }, 'timing.fates.lost': { max: 1 } };
  const choices = huntChoices.parse({ vary: ['link.outages[0].ms=0..300'] });
  const hunt = new Hunt({ setup: setupFrom({ durationS: 2, expect: bounds }), tape: null }, choices);
  const abort = new AbortController();
  expect(await hunt.run(store, { signal: abort.signal, onTrials: () => abort.abort() })).toBeNull();
  // A saved outcome that is marked shows that it was read, and not simulated.
  store.db.run("UPDATE hunt_trials SET outcome = replace(outcome, 'above', 'beyond')");
  const failures = [];
  const { findings } = await hunt.run(store, {
    onTrials: (trials) => failures.push(...trials.map(({ failure }) => failure)),
  });
  expect(failures[0]).toContain('beyond');
  expect(findings.map(({ key }) => key)).toEqual(['timing.fates.lost', 'timing.timeoutCount']);
  expect(store.db.value('SELECT count(*) FROM hunt_trials')).toBe(0);
});

test.each(['timed', 'buffered', 'lockstep'])(
  'a %s trial that begins as the clean run did simulates only the rest, to the same end',
  (delivery) => {
    const scenario = {
      durationS: 8,
      delivery,
      link: { preset: 'lte' },
      sensors: { preset: 'rtk' },
      controller: { kind: 'path', waypoints: [{ xM: 30, yM: 9 }], workMs: 9 },
    };
    const base = { setup: setupFrom(scenario), tape: null };
    const trials = new Trials(base);
    for (const list of ['link.outages', 'controller.stalls', 'host.stalls', 'sensors.gnss.outages']) {
      const settings = { [`${list}[0].atS`]: 6.255, [`${list}[0].ms`]: 300 };
      const [whole, before] = [createSimulation(amended(base, settings)), trials.steps];
      drive(whole);
      expect(trials.run(settings)).toEqual(whole.summary());
      expect(trials.steps - before).toBeLessThan(0.9 * 960);
    }
  },
);

const PROGRAM = (cycle) => `
  import { createInterface } from 'node:readline';
  let seed;
  for await (const line of createInterface({ input: process.stdin })) {
    const { op, ...given } = JSON.parse(line);
    seed ??= given.seed;
    if (op === 'start') console.log('{"subscribe":["/furrow/odom"]}');
    else { let cmd = 2; ${cycle}; console.log(JSON.stringify({ messages: [{ topic: '/vehicle/ulc/cmd', msg: { cmd, cmd_type: 1, enable: true } }] })); }
  }`;
const OWN = { durationS: 0.5, controller: { kind: 'program', command: ['node', 'own.mjs'] } };

test('a controller that crashes on some trial is a finding', async () => {
  const terminal = new Terminal();
  terminal.write('own.mjs', PROGRAM("if (seed > 1) throw new Error('no pose')"));
  const found = await terminal.json('hunt', terminal.write('own.json', OWN), '--vary', 'seed=2..9', '--runs', '2');
  expect(found).toMatchObject({ found: true, text: expect.stringContaining('no pose') });
});

test('a failure that does not come back is refused, and not handed back', async () => {
  const base = { setup: setupFrom({ durationS: 0.1, expect: { steps: { min: 1 } } }), tape: null };
  await expect(openTrial(temporaryStore(), { base, varied: { seed: 2 }, failure: 'It crashed.' })).rejects.toThrow(
    /did not come back.*It crashed/,
  );
});

test.each([
  [{ expect: { steps: { max: 1 } } }, OUTAGE, /fails with no faults.*steps is/],
  [{}, ['--vary', 'link.delayMs=5..5'], /"5..5" is not a range/],
  [{}, ['--vary', 'link.delay=0..5'], /link.delay: .*delayMs/],
  [{}, ['--vary', 'link.outages[0].atS=0..5'], /has no length/],
  [OWN, OUTAGE, /does not repeat itself/],
])('%j with %j stops the hunt with the reason', async (scenario, options, reason) => {
  const terminal = new Terminal();
  terminal.write('own.mjs', PROGRAM('cmd += Math.random()'));
  const { code, stderr } = await terminal.furrow(
    'hunt',
    terminal.write('s.json', { durationS: 1, ...scenario }),
    ...options,
  );
  expect([code, stderr]).toEqual([2, expect.stringMatching(reason)]);
});
