/** The scenario keys for commands that come from outside: a log, or a live controller. */
import { z } from 'zod';
import { count, quantity } from './fields.ts';

export const TIME_UNITS = ['s', 'ms', 'us', 'ns', 'days'] as const;
export type TimeUnit = (typeof TIME_UNITS)[number];
/** A GPS receiver writes 10:11:59.98 as 101159.98. */
export const TIME_FORMS = [...TIME_UNITS, 'hhmmss'] as const;

const name = z.string().min(1).max(500);

/** How to read the log that `controller.file` names. Whatever is left out is worked out from the file. */
export const logOptions = z.strictObject({
  stream: name.optional().describe('The stream that lends its timing to a built-in controller.'),
  namespace: name.optional().describe('Where the ds_dbw commands are, if a log has several sets, such as /vehicle.'),
  fromS: quantity(0, 1e9, 's', "Leave out what came earlier than this after the log's first message.").optional(),
  toS: quantity(0, 1e9, 's', "Leave out what came later than this after the log's first message.").optional(),
  timeColumn: name.optional().describe('For CSV: the name of the time column, or its number from 1.'),
  timeUnit: z.enum(TIME_FORMS).optional().describe('For CSV: the unit of the time column.'),
  streamColumn: name.optional().describe("For CSV: the column that names each row's stream, or none."),
  topic: name.optional().describe('For CSV: the one topic that the file holds, such as /vehicle/ulc/cmd.'),
  decimal: z.enum(['point', 'comma']).optional().describe('For CSV: the decimal mark, where 1,234 could be either.'),
  dateOrder: z.enum(['dmy', 'mdy']).optional().describe('For CSV: how to read a date such as 01/02/2026.'),
  steeringUnit: z.enum(['deg', 'rad']).optional().describe('For CSV: the unit of the steering-wheel angle.'),
  pedalUnit: z.enum(['percent', 'fraction']).optional().describe('For CSV: whether pedals span 0 to 100 or 0 to 1.'),
});
export type LogOptions = z.output<typeof logOptions>;

/** Where an outside controller finds the simulated vehicle. */
export const bridgeOptions = z.strictObject({
  port: count(0, 65_535, 'The rosbridge port. 0 picks a free one.').default(9090),
  host: name
    .default('127.0.0.1')
    .describe('The address to listen on. Any but loopback lets other computers drive, with no password.'),
  origins: z
    .array(name)
    .max(100)
    .default([])
    .describe('Web pages that may connect besides those served from this computer, such as https://app.example.org.'),
  connect: z
    .string()
    .max(2000)
    .regex(/^wss?:\/\/\S+$/i, { error: 'Give the address of a rosbridge_server, such as ws://localhost:9090.' })
    .optional()
    .describe('Do not listen: join this rosbridge_server as the vehicle. Never share its ROS graph with a real one.'),
  relay: z
    .enum(['localhost', 'network'])
    .optional()
    .describe('Do not listen: be the vehicle in ROS 2, on this computer alone or wherever your ROS settings reach.'),
  waitForController: z
    .boolean()
    .default(false)
    .describe('Hold the run at its start until a controller connects, so that none of durationS is lost.'),
  latitudeDeg: quantity(-89, 89, 'deg', 'The older name of world.origin, which outranks it.').default(40),
  longitudeDeg: quantity(-180, 180, 'deg', 'The older name of world.origin, which outranks it.').default(-87),
});
export type BridgeOptions = z.output<typeof bridgeOptions>;
