/** What the schema cannot say: rules that span several keys, and names that other tables own. */
import { didYouMean } from '../suggest.ts';
import { SURFACE_NAMES } from '../world/soil.ts';
import { OWN, SUMMARY_FIELDS } from './figures.ts';
import { brokenMeasureRules } from './measures.ts';
import type { Mistake } from './mistakes.ts';
import { brokenRouteRules, hasRoute } from './route.ts';
import { nodeMistakes } from './nodes.ts';
import type { Scenario } from './schema.ts';
import { deliveryOf, sourceOf } from './traits.ts';

/** Two new commands in each buffered packet. Faster, and an edge would have too few chances to get through. */
const NET_MAX_TICK_RATE_HZ = 128;

export function* brokenRules(scenario: Scenario): Generator<Mistake> {
  const { vehicle, world, route, controller, host, delivery } = scenario;
  const { occupants, overrides } = vehicle;
  const { paced } = deliveryOf({ delivery });
  if (occupants !== undefined && (overrides['occupants.count'] ?? occupants) !== occupants) {
    const message = `This is ${occupants}, but the override occupants.count is ${overrides['occupants.count']}. Keep one of the two.`;
    yield { path: ['vehicle', 'occupants'], message };
  }
  // A tractor.json may add names, so they are checked once it has been read.
  if (world.soils === undefined) yield* unknownSurfaces(world, SURFACE_NAMES);
  if (world.fields.length > 0 && (world.terrain === 'farm' || world.crop)) {
    const other = world.crop ? 'world.crop plants all the ground' : 'The farm has fields of its own';
    yield { path: ['world', 'fields'], message: `${other}. Keep one of the two.` };
  }
  if (paced && host.stepHz > NET_MAX_TICK_RATE_HZ) {
    const message = `Buffered delivery stops at ${NET_MAX_TICK_RATE_HZ} Hz, where each of its 64 packets a second already carries two new commands. Lower this, or use timed delivery.`;
    yield { path: ['host', 'stepHz'], message };
  }
  yield* brokenControllerRules(controller, paced, hasRoute(route));
  yield* brokenRouteRules(route);
  yield* brokenMeasureRules(scenario.measures);
  yield* brokenBounds(scenario, 'expect');
  yield* brokenBounds(scenario, 'margin');
}

function* brokenBounds(scenario: Scenario, list: 'expect' | 'margin'): Generator<Mistake> {
  const known = [...SUMMARY_FIELDS, ...Object.keys(scenario.measures).map((name) => OWN + name)];
  for (const [key, { min = -Infinity, max = Infinity }] of Object.entries(scenario[list])) {
    if (!known.includes(key)) {
      // A controller's own signal is no mistyped figure.
      const [hint, signal] = key.startsWith('user.') ? ['', key] : [`${didYouMean(key, known)} `, 'vehicle.rollRad'];
      const advice = `To bound a signal, define it under "measures", as in { "of": "${signal}", "by": "absMax" }.`;
      yield { path: [list, key], message: `The summary has no such figure. ${hint}${advice}` };
    } else if (min > max) {
      yield { path: [list, key], message: 'Nothing can pass, since min is above max. Swap them.' };
    }
  }
}

export function* unknownSurfaces({ surface, fields }: Scenario['world'], names: readonly string[]): Generator<Mistake> {
  const unknown = (name: string): string => `There is no surface "${name}". Use one of ${names.join(', ')}.`;
  if (!names.includes(surface)) yield { path: ['world', 'surface'], message: unknown(surface) };
  for (const [i, { soil }] of fields.entries()) {
    if (!names.includes(soil)) yield { path: ['world', 'fields', i, 'soil'], message: unknown(soil) };
  }
}

function* brokenControllerRules(
  controller: Scenario['controller'],
  buffered: boolean,
  routed: boolean,
): Generator<Mistake> {
  const { rateHz, waypoints, script, file } = controller;
  const { followsPath, fromLog } = sourceOf({ controller });
  if (buffered && rateHz > NET_MAX_TICK_RATE_HZ) {
    const message = `Buffered delivery carries at most ${NET_MAX_TICK_RATE_HZ} commands a second. Lower this, or use timed delivery.`;
    yield { path: ['controller', 'rateHz'], message };
  }
  if (followsPath && waypoints.length === 0 && !routed) {
    const message =
      'A path needs somewhere to go. Add at least one point, as in [{ "xM": 40, "yM": 10 }], or give the scenario a route.';
    yield { path: ['controller', 'waypoints'], message };
  }
  if (sourceOf({ controller }).program && !controller.command?.[0]) {
    const message = 'A program needs a command. Add one, as in "command": ["python3", "follower.py"].';
    yield { path: ['controller', 'command'], message };
  }
  if (sourceOf({ controller }).nodes) yield* nodeMistakes(controller);
  if (fromLog && file === undefined) {
    yield { path: ['controller', 'file'], message: 'A log controller needs a file. Name an MCAP, .db3 or CSV log.' };
  }
  const early = script.findIndex((point, i) => i > 0 && point.atS < script[i - 1].atS);
  if (early > 0) {
    const message = `This comes before the point above it, at ${script[early - 1].atS} s. Put the points in order.`;
    yield { path: ['controller', 'script', early, 'atS'], message };
  }
}
