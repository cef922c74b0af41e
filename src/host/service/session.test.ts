import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { parseScenario } from '../../core/scenario/parse.ts';
import { CALLS } from '../../protocol/api.ts';
import { Client } from '../bridge/bridge.fixture.ts';
import { temporaryFolder } from '../files.fixture.ts';
import { draftOfText } from '../scenario/draft.ts';
import { temporaryStore } from '../store/store.fixture.ts';
import { GrantedFiles } from '../granted-files.ts';
import { Trust } from '../programs/trust.ts';
import { sessionFeature } from './session.ts';

const HEAVY = '{ "chassis": { "dry_mass_kg": { "value": 1000 } } }';
const files = new GrantedFiles();
let [folder, store, feature] = [];

const call = async (name, parameters = {}) => feature.handlers[name](CALLS[name].parameters.parse(parameters));
const toEnd = () => call('session.step', { by: 'tick', count: 1e6 });

function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

function grant(path) {
  files.add({ token: path.slice(-100), path, name: basename(path), kind: 'scenario', access: 'read' });
  return path.slice(-100);
}

const open = (path, into = draftOfText('{}')) => call('draft.open', { file: grant(path), into });

beforeEach(() => {
  folder = temporaryFolder();
  mkdirSync(join(folder, 'own'));
  store = temporaryStore();
  feature = sessionFeature({
    store,
    files,
    trust: new Trust(async ({ command }) => command.includes('slow.py')),
    notify() {},
  });
});
afterEach(() => feature.close());

describe('a draft', () => {
  it('places a mistake in the editor that has it', async () => {
    const problemsOf = async (changes) =>
      (await call('draft.check', { draft: { ...draftOfText('{}'), ...changes } })).problems;
    expect(await problemsOf({ overridesText: '{\n"chassis.dry_mas_kg": 950 }' })).toMatchObject([
      { file: 'Overrides', line: 2, message: expect.stringContaining('chassis.dry_mass_kg') },
    ]);
    expect(await problemsOf({ scenarioText: '{\n\n"world": { "terrain": "hills" } }' })).toMatchObject([
      { file: 'Scenario', line: 3, key: 'world.terrain' },
    ]);
  });

  it('reads only files that the user has pointed to', async () => {
    const massOf = async (draft, file) => {
      const scenarioText = JSON.stringify({ vehicle: { file } });
      const { problems, parameters } = await call('draft.check', { draft: { ...draft, scenarioText } });
      return problems[0]?.message ?? parameters['chassis.dry_mass_kg'];
    };
    const [, , other] = ['own/beside.json', 'named.json', 'other.json'].map((name) => write(name, HEAVY));
    const draft = await open(write('own/s.json', '{ "vehicle": { "file": "../named.json" } }'));
    expect([await massOf(draft, 'beside.json'), await massOf(draft, '../named.json')]).toEqual([1000, 1000]);
    expect(await massOf(draft, '../other.json')).toMatch(/Drop "..\/other.json" on the window/);
    expect(await massOf(draftOfText(''), other)).toMatch(/only files that you have opened/);
    grant(other);
    expect(await massOf(draft, '../other.json')).toBe(1000);

    write('other.json', HEAVY.replace('1000', '1100.5'));
    expect(await massOf(draft, '../other.json')).toBe(1100.5);
  });

  it("of a branch keeps its parent's comments, and runs after its files have gone", async () => {
    const vehicle = write('own/polaris.json', HEAVY);
    const draft = await open(vehicle, await open(write('own/s.jsonc', '// Mine.\n{ "durationS": 1 }')));
    const { runId } = await call('session.start', { draft, paused: true });
    await toEnd();
    const settings = { delivery: 'lockstep', 'polaris.brakes.lag_s': 0.2 };
    const child = await call('session.branch', { runId, step: 60, settings, sameArrivals: false, paused: true });
    rmSync(vehicle);

    expect(await call('draft.amendments', { runId: child.runId })).toEqual(
      expect.arrayContaining([
        { key: 'delivery', step: 60, before: 'timed', after: 'lockstep' },
        { key: 'polaris.brakes.lag_s', step: 60, before: null, after: 0.2 },
      ]),
    );
    const copy = await call('draft.ofRun', { runId: child.runId });
    expect(copy.scenarioText).toContain('// Mine.');
    expect(parseScenario(copy.scenarioText)).toMatchObject({ name: 's', durationS: 1, delivery: 'lockstep' });
    expect(parseScenario(copy.scenarioText).vehicle.file).toBe('polaris.json');
    expect(JSON.parse(copy.overridesText)).toEqual({ 'brakes.lag_s': 0.2 });
    const rerun = await call('session.start', { draft: copy, paused: true });
    expect(store.run(rerun.runId).setup().parameters['chassis.dry_mass_kg']).toBe(1000);
  });
});

describe('a session', () => {
  it('is left alone by a start that fails, and leaves no empty run behind', async () => {
    const { runId } = await call('session.start', { draft: draftOfText('{}'), paused: true });
    await call('session.step', { by: 'frame', count: 3 });
    await expect(call('session.start', { draft: draftOfText('{ "seed": -1 }') })).rejects.toThrow(/seed/);
    expect(await call('session.status')).toMatchObject({ runId, state: 'paused', step: 6 });

    await call('session.reset');
    const again = await call('session.reset');
    expect(
      store
        .list()
        .map(({ id, summary }) => [id, summary.status])
        .sort(),
    ).toEqual(
      [
        [runId, 'interrupted'],
        [again.runId, 'running'],
      ].sort(),
    );
  });

  it('replays the recorded commands in a branch of a live run, even one from step 0', async () => {
    const scenario = { controller: { kind: 'bridge' }, bridge: { port: 0 }, delivery: 'lockstep' };
    const { runId } = await call('session.start', { draft: draftOfText(JSON.stringify(scenario)) });
    const client = await Client.connect((await call('bridge.status')).address);
    client.publish('enable');
    client.drive(3, 90);
    await client.step(10);

    expect(await call('session.branch', { runId, step: 0, sameArrivals: true, paused: true })).toMatchObject({
      live: false,
    });
    const child = await toEnd();
    expect(store.run(child.runId).summary().stateHash).toBe(store.run(runId).summary().stateHash);
  });

  it('marks a sleep, and leaves a run that can be continued when it closes', async () => {
    const { runId } = await call('session.start', { draft: draftOfText('{ "durationS": 600 }') });
    feature.suspend();
    const { step } = await call('session.step', { by: 'tick', count: 5 });
    await feature.close();
    expect(store.run(runId).summary()).toMatchObject({ status: 'interrupted', steps: step });
    expect(store.run(runId).events({ kinds: ['sleep'] })).toMatchObject([{ step: step - 5 }]);

    feature = sessionFeature({ store, files, trust: new Trust(async () => false), notify() {} });
    expect(await call('session.continue', { runId, paused: true })).toMatchObject({ runId, step });
  });
});

it('waits beyond the limit for a program, once it is told to keep waiting, and for that run alone', async () => {
  write('slow.py', 'import sys, time\ntime.sleep(0.5)\nfor line in sys.stdin: print("{}")');
  const controller = { kind: 'program', command: ['python3', 'slow.py'], answerLimitS: 0.1 };
  const draft = await open(write('slow.json', JSON.stringify({ durationS: 0.1, controller })));
  const errors = [];
  for (const patient of [true, false]) {
    const { runId } = await call('session.start', { draft, paused: true });
    if (patient) await call('session.keepWaiting');
    await toEnd();
    await expect.poll(() => store.run(runId).summary().ending, { timeout: 60_000 }).not.toBeNull();
    errors.push(store.run(runId).summary().error);
  }
  expect(errors).toEqual([undefined, expect.stringContaining('no answer in 0.1 s')]);
});
