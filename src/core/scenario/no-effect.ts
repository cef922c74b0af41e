/** Settings that a scenario gives and its run will ignore. Each is a figure that someone believes was tried. */
import type { Problem } from '../errors.ts';
import { isJsonObject } from '../jsonc.ts';
import { didYouMeanOneOf } from '../suggest.ts';
import { listed } from '../wording.ts';
import { SURFACES } from '../world/soil.ts';
import { differences } from './amend.ts';
import { hasRoute } from './route.ts';
import { scenarioSchema, type Scenario } from './schema.ts';
import { pathOf } from './settings.ts';
import { shapeUses } from './survey.ts';
import { sensorOptions, sensorSettings } from './sensors.ts';
import { deliveryOf, sourceOf, type SourceTraits } from './traits.ts';

interface Rule {
  /** Each stands for the keys under it too. */
  readonly keys: readonly string[];
  /** Why they do nothing in this scenario, and the remedy. False where they have their effect. */
  readonly why: (scenario: Scenario) => string | false;
}

const under = (prefix: string, ...names: string[]): string[] => names.map((name) => `${prefix}.${name}`);

/** For keys that only some kinds of controller read. */
function needs(reads: (source: SourceTraits) => boolean, readers: string): Rule['why'] {
  return (scenario) =>
    !reads(sourceOf(scenario)) && `controller.kind is "${scenario.controller.kind}". Use ${readers}.`;
}

/** Whether the ground is all of surfaces that stay dry. A tractor.json may change which those are. */
function drains({ terrain, surface, fields, soils }: Scenario['world']): boolean {
  const isDry = (name: string): boolean => SURFACES.some((each) => each.name === name && !each.template.soaks);
  return terrain !== 'farm' && soils === undefined && [surface, ...fields.map(({ soil }) => soil)].every(isDry);
}

const RULES: readonly Rule[] = [
  { keys: ['controller.script'], why: needs(({ playsScript }) => playsScript, '"script"') },
  { keys: under('controller', 'waypoints', 'lookaheadM'), why: needs(({ followsPath }) => followsPath, '"path"') },
  { keys: ['controller.loop'], why: needs((each) => each.followsPath || each.playsScript, '"path" or "script"') },
  {
    keys: under('controller', 'speedMps', 'steeringDeg', 'accelMps2', 'decelMps2'),
    why: needs(
      ({ cyclic, program }) => cyclic && !program,
      'a built-in controller, or controller.params for a program',
    ),
  },
  {
    keys: under('controller', 'wakeJitterMs', 'maxSkippedCycles'),
    why: needs(({ cyclic }) => cyclic, 'a built-in controller or a program'),
  },
  {
    keys: under('controller', 'command', 'folder', 'params', 'sources', 'answerLimitS'),
    why: needs(({ program }) => program, '"program" or "rclpy"'),
  },
  { keys: under('controller', 'nodes', 'remap', 'inputs', 'setup'), why: needs(({ nodes }) => nodes, '"rclpy"') },
  {
    keys: under('controller', 'rateHz', 'maxSkippedCycles', 'file'),
    why: (scenario) => sourceOf(scenario).nodes && "a node's own timers decide when it runs.",
  },
  {
    keys: ['controller.steeringDeg'],
    why: (scenario) => sourceOf(scenario).followsPath && 'a path controller steers by its route.',
  },
  {
    keys: ['controller.log'],
    why: ({ controller }) => controller.file === undefined && 'there is no controller.file.',
  },
  { keys: ['link'], why: (scenario) => sourceOf(scenario).keyboard && 'the keyboard sends no commands.' },
  {
    keys: [...under('link', 'delayMs', 'jitterMs'), ...under('controller', 'workMs', 'stalls'), 'host.stalls'],
    why: (scenario) =>
      deliveryOf(scenario).lockstep &&
      'under lockstep each step waits for its commands, so only the wall clock and the latency move. Use timed delivery.',
  },
  {
    keys: under('host', 'frameHz', 'timeScale', 'maxCatchUpSteps'),
    why: (scenario) => deliveryOf(scenario).lockstep && 'under lockstep a frame is one step. Use timed delivery.',
  },
  {
    keys: under('route', 'loop', 'point'),
    why: ({ route }) => !hasRoute(route) && 'the route has no waypoints, file or passes.',
  },
  {
    keys: ['controller.loop'],
    why: (scenario) =>
      sourceOf(scenario).followsPath &&
      scenario.controller.waypoints.length === 0 &&
      'it follows the route. Use route.loop.',
  },
  {
    keys: ['world.crs'],
    why: (scenario) => shapeUses(scenario).length === 0 && 'no boundary or route comes from a file.',
  },
  {
    keys: under('sensors.gnss', 'floats', 'floatSigmaM'),
    why: ({ sensors }) => !!sensors && !sensorSettings(sensors).gnss.rtk && 'a receiver without RTK has no float.',
  },
  {
    keys: ['sensors.gnss.floats'],
    why: ({ sensors }) => {
      const gnss = sensors && sensorSettings(sensors).gnss;
      return !!gnss && gnss.floatSigmaM <= gnss.sigmaM && 'a float is no worse than a fix. Raise floatSigmaM.';
    },
  },
  {
    keys: ['world.soilWater'],
    why: ({ world }) =>
      drains(world) &&
      `${world.surface} drains, and keeps its dry grip. To wet it, give it "soaks": true in world.soils.`,
  },
  {
    keys: ['expect.farm.crushedM2'],
    why: ({ world }) =>
      world.terrain !== 'farm' &&
      !world.crop &&
      world.fields.every(({ crop }) => crop === 'none') &&
      'nothing grows here. Give a field a crop, or set world.crop.',
  },
  {
    keys: under('bridge', 'port', 'host', 'origins', 'connect'),
    why: ({ bridge }) => bridge.relay !== undefined && 'with bridge.relay, Furrow opens no WebSocket.',
  },
  { keys: ['link.reorderMs'], why: ({ link }) => link.reorder === 0 && 'link.reorder is 0.' },
  { keys: ['link.retransmitMs'], why: ({ link }) => !link.inOrder && 'link.inOrder is false.' },
  { keys: under('link.burst', 'leave', 'loss'), why: ({ link }) => link.burst.enter === 0 && 'link.burst.enter is 0.' },
  { keys: ['buffer'], why: (scenario) => !deliveryOf(scenario).paced && 'delivery is not "buffered".' },
  { keys: under('world', 'surface', 'crop'), why: ({ world }) => world.terrain === 'farm' && 'the farm has its own.' },
];

let defaults: Scenario | undefined;

/** The keys that differ from their defaults, each down to its value. */
function givenKeys(scenario: Scenario): string[] {
  defaults ??= scenarioSchema.parse({});
  const { expect, sensors } = scenario;
  const plain = { ...defaults, expect, ...(sensors && { sensors: sensorOptions.parse({}) }) };
  return [...Object.keys(differences(plain, scenario)), ...Object.keys(expect).map((key) => `expect.${key}`)];
}

/** The latest that the modelled wall clock can read when the run ends. */
function lastWallS(scenario: Scenario): number {
  const { timeScale, frameHz, maxCatchUpSteps, stepHz, stalls } = scenario.host;
  if (deliveryOf(scenario).lockstep || sourceOf(scenario).live) return Infinity;
  const slowest = Math.min(timeScale, (frameHz * maxCatchUpSteps) / stepHz);
  return stalls.reduce((sumS, { ms }) => sumS + ms / 1000, scenario.durationS / slowest + 1 / frameHz);
}

/** For each list of faults, the first that would begin when the run is over. */
function* tooLate(scenario: Scenario, given: readonly string[]): Generator<Problem> {
  const { link, controller, host, sensors, durationS } = scenario;
  const wallS = lastWallS(scenario);
  const lists = [
    ['link.outages', link.outages, wallS],
    ['controller.stalls', controller.stalls, wallS],
    ['controller.inputs', controller.inputs, wallS],
    ['host.stalls', host.stalls, wallS],
    ['sensors.gnss.outages', sensors?.gnss.outages, durationS],
    ['sensors.gnss.floats', sensors?.gnss.floats, durationS],
  ] as const;
  for (const [key, list = [], endS] of lists) {
    const late = list.findIndex(({ atS }) => atS > endS);
    if (late < 0 || !given.some((each) => each === key || each.startsWith(`${key}[${late}]`))) continue;
    const message = `This has no effect: the run is over before ${list[late].atS} s. Lower atS, or raise durationS.`;
    yield { key: `${key}[${late}]`, message };
  }
}

/** Why a key would do nothing in a scenario, whatever its value. */
export function whyNoEffect(scenario: Scenario, key: string): string | undefined {
  const covers = (prefix: string): boolean => key.startsWith(prefix) && /^($|[.[])/.test(key.slice(prefix.length));
  return RULES.map(({ keys, why }) => keys.some(covers) && why(scenario)).find((why) => why !== false);
}

/** A warning for each reason, naming the keys. By default, they are all that differ from their defaults. */
export function noEffectWarnings(scenario: Scenario, keys?: readonly string[]): Problem[] {
  const given = keys ?? givenKeys(scenario);
  const idle = [...Map.groupBy(given, (key) => whyNoEffect(scenario, key))].flatMap(([why, [key, ...others]]) => {
    const subject = others.length > 0 ? `${listed(['This', ...others])} have` : 'This has';
    return why === undefined ? [] : { key, message: `${subject} no effect: ${why}` };
  });
  return [...idle, ...tooLate(scenario, given)];
}

/**
 * A warning for each key that names a param which `scenario` lacks, as it was before the keys were set. It is no error,
 * since a program may have a default for one.
 */
export function unknownParams(scenario: unknown, keys: readonly string[]): Problem[] {
  const at = (node: unknown, name: string): unknown => (isJsonObject(node) ? node[name] : undefined);
  return keys.flatMap((key) => {
    if (!key.startsWith('controller.params.')) return [];
    let node = at(at(scenario, 'controller'), 'params') ?? {};
    for (const name of pathOf(key).slice(2).map(String)) {
      if (!isJsonObject(node)) break;
      if (!Object.hasOwn(node, name)) {
        const names = Object.keys(node);
        const hint = names.length > 0 ? didYouMeanOneOf(name, names) : 'List it in controller.params.';
        return { key, message: `The scenario has no such param, so the program may never read it. ${hint}` };
      }
      node = node[name] ?? {};
    }
    return [];
  });
}
