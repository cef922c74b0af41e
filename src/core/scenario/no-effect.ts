/** Settings that a scenario gives and its run will ignore. Each is a figure that someone believes was tried. */
import type { Problem } from '../errors.ts';
import { listed } from '../wording.ts';
import { differences } from './amend.ts';
import { hasRoute } from './route.ts';
import { scenarioSchema, type Scenario } from './schema.ts';
import { shapeUses } from './survey.ts';
import { sensorSettings } from './sensors.ts';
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
    keys: under('controller', 'command', 'params', 'sources', 'answerLimitS'),
    why: needs(({ program }) => program, '"program"'),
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
  { keys: ['buffer'], why: (scenario) => !deliveryOf(scenario).paced && 'delivery is not "buffered".' },
  { keys: under('world', 'surface', 'crop'), why: ({ world }) => world.terrain === 'farm' && 'the farm has its own.' },
];

let defaults: Scenario | undefined;

/** Why a key would do nothing in a scenario, whatever its value. */
export function whyNoEffect(scenario: Scenario, key: string): string | undefined {
  const covers = (prefix: string): boolean => key.startsWith(prefix) && /^($|[.[])/.test(key.slice(prefix.length));
  return RULES.map(({ keys, why }) => keys.some(covers) && why(scenario)).find((why) => why !== false);
}

/** A warning for each reason, naming the keys. By default, they are all that differ from their defaults. */
export function noEffectWarnings(scenario: Scenario, keys?: readonly string[]): Problem[] {
  const given = keys ?? Object.keys(differences((defaults ??= scenarioSchema.parse({})), scenario));
  return [...Map.groupBy(given, (key) => whyNoEffect(scenario, key))].flatMap(([why, [key, ...others]]) => {
    const subject = others.length > 0 ? `${listed(['This', ...others])} have` : 'This has';
    return why === undefined ? [] : { key, message: `${subject} no effect: ${why}` };
  });
}
