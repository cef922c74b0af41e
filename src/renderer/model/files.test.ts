/** The model over the service's real handlers, with real files. Only the simulation is left out. */
import { chmodSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { temporaryFolder } from '../../host/files.fixture.ts';
import { GrantedFiles } from '../../host/granted-files.ts';
import { DraftLoader } from '../../host/scenario/draft-loader.ts';
import { checkDraft, draftOfText, openInto } from '../../host/scenario/draft.ts';
import { fileFeature } from '../../host/service/files.ts';
import { CALLS } from '../../protocol/api.ts';
import { editsFor } from './branch-plan.ts';
import { startUp } from './start-up.ts';
import { FakeService } from './workbench.fixture.ts';
import { Workbench } from './workbench.ts';

const MASS = 'chassis.dry_mass_kg';
const OVERRIDES = `{\n  // Loaded.\n  "${MASS}": 950\n}\n`;
const vehicleOf = (value) => JSON.stringify({ chassis: { dry_mass_kg: { value } } });

let folder, grants, service, setups, saveTo;
let workbench, draft, files, launch, view, toast;

const onDisk = (name) => readFileSync(join(folder, name), 'utf8');
const write = (name, text) => writeFileSync(join(folder, name), text);
const lastSetup = () => setups.get(service.status.runId);
const pressInToast = (label) =>
  toast.mock.calls.findLast(([, options]) => options?.action?.label === label)[1].action.run();

function grant(name, kind = 'scenario') {
  const file = { token: name, name: basename(name), path: join(folder, name), kind, access: 'read' };
  grants.add(file);
  return file;
}

function open(name, text) {
  write(name, text);
  return draft.openFile(grant(name));
}

async function launchWindow() {
  const call = async (name, parameters) => ({
    result: await service.handlers[name](CALLS[name].parameters.parse(parameters)),
  });
  toast = vi.fn();
  workbench = new Workbench({
    service: { call, on() {} },
    desktop: { launchFiles: async () => [], onEvent() {}, setRunning() {}, saveAndOpenFile: async () => grant(saveTo) },
    storage: { getItem: () => null, setItem() {} },
    toast,
  });
  ({ draft, files, launch, view } = workbench);
  await startUp(workbench);
}

beforeEach(async () => {
  [folder, grants, service, setups] = [temporaryFolder(), new GrantedFiles(), new FakeService(), new Map()];
  const [feature, loader, texts] = [
    fileFeature({ files: grants, notify() {} }),
    new DraftLoader(null, grants),
    new Map(),
  ];
  onTestFinished(feature.close);
  let desk = { draft: draftOfText('{}'), ranAs: null, unrelated: true, runId: null, overlayIds: [] };
  Object.assign(service.handlers, feature.handlers, {
    'settings.get': () => desk,
    'settings.set': ({ value }) => void (desk = value),
    'draft.open': ({ file, into }) => openInto(into, grants.toRead(file)),
    'draft.check': (asked) => checkDraft(loader, asked.draft),
    'draft.ofRun': ({ runId }) => texts.get(runId),
    async 'session.start'(asked) {
      const { setup } = await loader.load(asked.draft, asked.settings);
      const status = service.begin({});
      setups.set(status.runId, setup);
      texts.set(status.runId, { ...asked.draft, scenarioFile: null });
      return status;
    },
  });
  await launchWindow();
});

describe('a file that changes on disk', () => {
  test('is reloaded with the overrides kept, and with its own changes to the others', async () => {
    await open('s.json', '{ "durationS": 1, "vehicle": { "overrides": { "brakes.lag_s": 0.2 } } }');
    draft.editOverride(MASS, 950);
    write('s.json', '{ "durationS": 2, "vehicle": { "overrides": { "brakes.lag_s": 0.3 } } }');
    await files.refresh();
    expect(draft.state.draft.scenarioText).toContain('"durationS": 1');
    files.reload('s.json');
    await launch.runDraft();
    expect(lastSetup().scenario).toMatchObject({
      durationS: 2,
      vehicle: { overrides: { [MASS]: 950, 'brakes.lag_s': 0.3 } },
    });
    expect(draft.isModified).toBe(true);
  });

  test('applies to the next run, after a look at another run and back', async () => {
    await launch.runDraft();
    await open('s.json', '{ "durationS": 1 }');
    await open('polaris.json', vehicleOf(900));
    await launch.runDraft();
    view.openRun('run1');
    view.openRun('run2');
    write('s.json', '{ "durationS": 22 }');
    write('polaris.json', vehicleOf(1000));
    await launch.runDraft();
    expect([lastSetup().scenario.durationS, lastSetup().parameters[MASS]]).toEqual([22, 1000]);
  });

  test.each([false, true])('is noticed when Furrow opens again (with edits: %s)', async (edited) => {
    await open('s.json', '{ "durationS": 1 }');
    if (edited) draft.editScenario(['durationS'], 3);
    await vi.waitFor(() =>
      expect(service.handlers['settings.get']()).toMatchObject({ draft: draft.state.draft, files: [{}] }),
    );
    write('s.json', '{ "durationS": 2 }');
    await launchWindow();
    await files.refresh();
    expect(toast.mock.calls.map(([text]) => text)).toEqual([expect.stringContaining('s.json changed on disk')]);
    expect(parse(draft.state.draft.scenarioText).durationS).toBe(edited ? 3 : 2);
  });

  test('is not saved over until the user says so', async () => {
    await open('s.json', '{ "durationS": 1 }');
    draft.editScenario(['durationS'], 3);
    write('s.json', '{ "durationS": 2 }');
    await draft.save();
    expect(parse(onDisk('s.json')).durationS).toBe(2);
    await pressInToast('Overwrite');
    expect(parse(onDisk('s.json')).durationS).toBe(3);
  });

  test('keeps its text when it is deleted, and can be saved again', async () => {
    await open('s.json', '{ "durationS": 1 }');
    rmSync(join(folder, 's.json'));
    await files.refresh();
    expect(files.file('s.json').onDisk).toBeNull();
    await draft.save();
    expect(onDisk('s.json')).toBe('{ "durationS": 1 }');
  });
});

describe('saving', () => {
  test.each(['save', 'saveAs'])('%s over the open file is no change on disk', async (how) => {
    await open((saveTo = 's.json'), '{ "durationS": 1 }');
    draft.editScenario(['durationS'], 3);
    expect([draft.name, draft.isModified]).toEqual(['s.json', true]);
    await draft[how]();
    await files.refresh();
    expect([parse(onDisk('s.json')), draft.isModified]).toEqual([{ durationS: 3 }, false]);
    expect(toast.mock.calls.join()).not.toContain('changed');
  });

  test('the overrides go with the scenario, and come back to their editor with their comments', async () => {
    draft.edit({ overridesText: OVERRIDES });
    saveTo = 'new.json';
    await draft.save();
    expect(parse(onDisk('new.json'))).toEqual({ vehicle: { overrides: { [MASS]: 950 } } });
    await open('other.json', '{}');
    expect(parse(draft.state.draft.overridesText)).toEqual({});
    await draft.openFile(grant('new.json'));
    expect([draft.state.draft.overridesText, draft.isModified]).toEqual([OVERRIDES, false]);
    draft.editOverride(MASS, undefined);
    await draft.save();
    expect(onDisk('new.json')).not.toContain(MASS);
  });

  test("keeps a file's line ends, byte order mark and permissions", async () => {
    write('steer.py', '\uFEFFa = 1\r\n');
    chmodSync(join(folder, 'steer.py'), 0o755);
    const { mode } = statSync(join(folder, 'steer.py'));
    await files.open(grant('steer.py').token);
    files.edit('steer.py', `${files.file('steer.py').text}b = 2\n`);
    await files.save('steer.py');
    expect([onDisk('steer.py'), statSync(join(folder, 'steer.py')).mode]).toEqual(['\uFEFFa = 1\r\nb = 2\r\n', mode]);
  });

  test('gives the window no file that the user has not pointed to', async () => {
    mkdirSync(join(folder, 'own'));
    write('other.json', vehicleOf(900));
    await open('own/s.json', '{}');
    draft.editScenario(['vehicle', 'file'], '../other.json');
    await expect(draft.save()).rejects.toThrow('you have not opened "../other.json"');
    grant('other.json');
    await draft.save();
    expect(onDisk('own/s.json')).toContain('other.json');
    await expect(files.open(grant('run.mcap', 'log').token)).rejects.toThrow('does not edit');
  });
});

describe('the draft', () => {
  test('takes a dropped overrides.json into Overrides, and saves them back to it', async () => {
    await open('s.json', '{ "durationS": 1, "vehicle": { "overrides": { "brakes.lag_s": 0.2 } } }');
    await open('overrides.json', OVERRIDES);
    expect([draft.name, draft.state.draft.overridesText, draft.isModified]).toEqual(['s.json', OVERRIDES, false]);
    draft.editOverride(MASS, 960);
    await files.save('overrides.json');
    expect([parse(onDisk('overrides.json')), draft.isModified]).toEqual([{ [MASS]: 960 }, false]);
    await launch.runDraft();
    expect(lastSetup().scenario.vehicle.overrides).toEqual({ [MASS]: 960, 'brakes.lag_s': 0.2 });
    draft.closeOverridesFile();
    expect(parse(draft.state.draft.overridesText)).toEqual({ 'brakes.lag_s': 0.2 });
  });

  test('takes an empty overrides.json for overrides, and any other empty object for a scenario', async () => {
    await open('s.json', '{}');
    await open('overrides.json', '{}');
    expect(draft.state.draft).toMatchObject({ scenarioFile: 's.json', overridesFile: 'overrides.json' });
  });

  test('is kept when a live run starts', async () => {
    await open('s.json', '{ "controller": { "kind": "path", "waypoints": [{ "xM": 9, "yM": 0 }] } }');
    const before = draft.state.draft;
    await launch.runLive({ port: 9191 }, true);
    expect(lastSetup().scenario).toMatchObject({
      controller: { kind: 'bridge' },
      bridge: { port: 9191 },
      delivery: 'lockstep',
    });
    expect(draft.state.draft).toBe(before);
  });

  test('lends a branch its unrun edits alone, and none to a run of another scenario', async () => {
    await open('a.json', '{ "durationS": 1, "link": { "delayMs": 5 } }');
    await launch.runDraft();
    await open('b.json', '{ "durationS": 2 }');
    await launch.runDraft();
    draft.editScenario(['seed'], 7);
    await launch.runDraft();
    draft.editOverride(MASS, 950);
    expect(await editsFor(workbench, 'run1')).toEqual({});
    expect(await editsFor(workbench, 'run2')).toEqual({ [`polaris.${MASS}`]: 950 });
  });

  test('can be brought back with its file, when another replaces its unsaved edits', async () => {
    await open('a.json', '{ "durationS": 1 }');
    draft.editScenario(['durationS'], 3);
    await open('b.json', '{}');
    pressInToast('Bring them back');
    await draft.save();
    expect([parse(onDisk('a.json')), onDisk('b.json')]).toEqual([{ durationS: 3 }, '{}']);
  });
});
