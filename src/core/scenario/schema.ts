/** The one table of scenario keys. Validation, the editor's completion and hovers, and the reference come from it. */
import { z } from 'zod';
import { east, north, siteSettings } from './field-settings.ts';
import { count, intervals, MAX_DURATION_S, MAX_LIST_LENGTH, quantity } from './fields.ts';
import { linkSettings } from './link-settings.ts';
import { measureSettings } from './measures.ts';
import { bridgeOptions, logOptions } from './outside.ts';
import { nodeKeys } from './nodes.ts';
import { programKeys } from './program.ts';
import { routeOptions } from './route.ts';
import { sensorOptions } from './sensors.ts';

export const DELIVERIES = ['timed', 'per-frame', 'buffered', 'lockstep'] as const;
export type Delivery = (typeof DELIVERIES)[number];

const gear = z.enum(['P', 'R', 'N', 'L', 'H']);
const driveMode = z.enum(['turf', '2wd', 'awd']);
const speed = quantity(-7, 45, 'm/s', 'The speed to hold. 0 holds the brake, and a negative speed reverses.');
const steering = quantity(-720, 720, 'deg', 'The steering-wheel angle. Positive is left.');

const vehicle = z.strictObject({
  file: z.string().optional().describe('A polaris.json. The built-in one is used without it.'),
  overrides: z
    .record(z.string(), z.union([z.number(), z.boolean()]))
    .default({})
    .describe("Values that replace the file's, by dotted key."),
  occupants: count(0, 6, "People aboard. The file's count is used without it.").optional(),
  start: z
    .strictObject({
      xM: east.default(0),
      yM: north.default(0),
      yawRad: quantity(-100, 100, 'rad', 'Heading, counter-clockwise from east.').default(0),
      speedMps: quantity(-12, 30, 'm/s', 'Forward speed.').default(0),
      yawRateRadPerS: quantity(-3, 3, 'rad/s', 'Turning to the left. Without it, 0.').optional(),
      steeringDeg: quantity(-1500, 1500, 'deg', 'The steering wheel, to the left. Without it, 0.').optional(),
      throttlePercent: quantity(
        0,
        100,
        '%',
        'The throttle, which is let go unless it is commanded at once.',
      ).optional(),
      brakePercent: quantity(0, 100, '%', 'The brake, which is let go unless it is commanded at once.').optional(),
      settled: z.boolean().default(true).describe('Start at rest on the springs, or else drop from 0.2 m.'),
      gear: gear.default('L').describe('The gearbox position.'),
      driveMode: driveMode
        .default('awd')
        .describe('The AWD switch. A branch that changes this moves it there and then.'),
    })
    .prefault({})
    .describe('Where and how the middle of the rear axle starts.'),
});

const world = z.strictObject({
  terrain: z
    .union([
      z.enum(['flat', 'farm']),
      z.string(),
      z.strictObject({ slopeDeg: quantity(-60, 60, 'deg', 'A plane that rises to the east.') }),
    ])
    .default('flat')
    .describe('flat, farm, a slope, or an ESRI ASCII or GeoTIFF elevation file, which is centred on 0, 0.'),
  surface: z.string().default('asphalt').describe('asphalt, gravel, grass, or a soil class. The farm has its own.'),
  roughnessM: quantity(
    0,
    0.1,
    'm',
    'The standard deviation of seeded bumps: about 0.008 on a gravel lane, 0.016 on pasture and 0.03 on a tilled field.',
  ).default(0),
  soilWater: quantity(0, 1, '', '0 at wilting point, 1 at saturation.').default(0.5),
  crop: z.boolean().default(false).describe('Cover all the ground with crop. The farm has its own.'),
  marks: z.boolean().default(true).describe('Keep ruts and crushed crop.'),
  ...siteSettings,
});

const scriptPoint = z.strictObject({
  atS: quantity(0, MAX_DURATION_S, 's', "When, on the controller's clock."),
  speedMps: speed.optional(),
  steeringDeg: steering.optional(),
  throttlePercent: quantity(0, 100, '%', 'Work the pedals directly, until a later point gives a speed.').optional(),
  brakePercent: quantity(0, 100, '%', 'Work the pedals directly, until a later point gives a speed.').optional(),
  gear: gear.optional().describe('Request this gear, once.'),
  driveMode: driveMode.optional().describe('Move the AWD switch, once.'),
  clear: z.boolean().optional().describe('Clear latched overrides and enable the system again, once.'),
});

const controller = z.strictObject({
  kind: z
    .enum(['cruise', 'path', 'script', 'manual', 'log', 'bridge', 'program', 'rclpy'])
    .default('cruise')
    .describe(
      'Hold a speed, follow waypoints, play a script, drive by keyboard, replay a log, serve rosbridge, or run a program or ROS 2 nodes of your own.',
    ),
  ...programKeys,
  ...nodeKeys,
  speedMps: speed.default(3),
  steeringDeg: steering.default(0),
  accelMps2: quantity(
    0.3,
    3,
    'm/s²',
    'How fast the speed may rise. The drive-by-wire default is used without it.',
  ).optional(),
  decelMps2: quantity(
    0.3,
    6,
    'm/s²',
    'How fast the speed may fall. The drive-by-wire default is used without it.',
  ).optional(),
  rateHz: quantity(1.001, 1000, 'Hz', 'Cycles of a built-in controller or a program each second.').default(50),
  workMs: quantity(0, 10_000, 'ms', 'How long a cycle works before its command is sent.').default(0),
  wakeJitterMs: quantity(0, 10_000, 'ms', 'A cycle wakes up to this much after its deadline.').default(0),
  stalls: intervals('The controller is frozen, and sends nothing.'),
  waypoints: z
    .array(z.strictObject({ xM: east, yM: north }))
    .max(MAX_LIST_LENGTH)
    .default([])
    .describe(
      'For path: the points to pass, in order. The vehicle stops at the last. With none, it follows the route.',
    ),
  loop: z.boolean().default(false).describe('For path and script: begin again at the end.'),
  lookaheadM: quantity(0.5, 100, 'm', 'For path: how far ahead pure pursuit aims.').default(4),
  script: z
    .array(scriptPoint)
    .max(MAX_LIST_LENGTH)
    .default([])
    .describe('For script: steering ramps from point to point; every other value holds until the next that sets it.'),
  maxSkippedCycles: count(0, 1e6, 'Strict mode: abort the move and stop when more are skipped in a row.').optional(),
  file: z
    .string()
    .optional()
    .describe('For log, the commands. For a built-in controller, a log that lends its timing.'),
  log: logOptions.prefault({}).describe('How to read the file.'),
});

const host = z.strictObject({
  stepHz: count(30, 1000, 'Physics steps each second.').default(120),
  frameHz: quantity(1, 1000, 'Hz', "Frames of the simulated host's loop each second.").default(60),
  timeScale: quantity(0.01, 100, '', 'Solver seconds for each second of the wall clock.').default(1),
  maxCatchUpSteps: count(1, 10_000, 'The most steps in one frame. Time beyond that is discarded.').default(12),
  stalls: intervals('The first frame that starts at or after atS lasts ms.'),
});

const buffer = z.strictObject({
  pacing: z.boolean().default(true).describe("Steer the sender's clock by the receiver's low water."),
  cushion: quantity(0, 10, 'commands', 'The low water that pacing aims for on a steady link.').default(2),
  clockDrift: quantity(-0.5, 0.5, '', "How much faster the sender's clock runs: 0.03 is 3%.").default(0),
});

const bound = z.strictObject({
  min: z.number().optional().describe('The least value that passes.'),
  max: z.number().optional().describe('The greatest value that passes.'),
});

export const scenarioSchema = z.strictObject({
  name: z.string().max(200).default('Untitled').describe("The run's name. A file's own name is used without it."),
  description: z.string().max(10_000).default('').describe('What the scenario shows.'),
  durationS: quantity(0.001, MAX_DURATION_S, 's', 'Solver time to simulate. A log lasts to its end.').default(20),
  seed: count(0, 2_147_483_647, 'Seeds the link, the wake-up jitter and the farm.').default(1),
  vehicle: vehicle.prefault({}).describe('The Ranger.'),
  world: world.prefault({}).describe('The ground.'),
  route: routeOptions.prefault({}).describe('Where the vehicle should go. It scores whoever drives.'),
  controller: controller.prefault({}).describe('What makes the commands.'),
  sensors: sensorOptions.optional().describe('What the controller knows of the vehicle. Without it, the truth.'),
  link: linkSettings.prefault({}).describe('What happens to them on the way.'),
  host: host.prefault({}).describe('The simulated computer that runs the physics.'),
  delivery: z
    .enum(DELIVERIES)
    .default('timed')
    .describe(
      'A command applies at the step that matches its arrival (timed), at the first step of the frame that read it (per-frame), one each tick (buffered), or at the next step, which waits for it (lockstep).',
    ),
  buffer: buffer.prefault({}).describe('The sender under buffered delivery.'),
  bridge: bridgeOptions.prefault({}).describe('The rosbridge connection, for a bridge controller.'),
  charts: z
    .string()
    .min(1)
    .max(1000)
    .optional()
    .describe(
      'The charts that the window shows for it: Timing, Tracking, Traction, Positioning, a layout of your own, or a .charts file.',
    ),
  measures: measureSettings,
  expect: z
    .record(z.string(), bound)
    .default({})
    .describe('Bounds on measures, such as timing.timeoutCount or measures.NAME. A run that breaks one exits with 1.'),
  margin: z
    .record(z.string(), bound)
    .default({})
    .describe(
      'Bounds that a margin search holds it to, where "expect" describes a fault and so would answer backwards.',
    ),
});

/** A scenario with every default filled in. */
export type Scenario = z.output<typeof scenarioSchema>;
export type ScriptPoint = z.output<typeof scriptPoint>;
