import { z } from 'zod';
import { intervals, probability, quantity } from './fields.ts';

const faults = {
  delayMs: quantity(0, 60_000, 'ms', 'The least time a packet takes, one way.').default(0),
  jitterMs: quantity(0, 60_000, 'ms', 'The size of the random delay added to delayMs. See jitterShape.').default(0),
  jitterShape: z
    .enum(['uniform', 'normal', 'exponential', 'pareto'])
    .default('uniform')
    .describe(
      'uniform adds 0 to jitterMs; normal adds the absolute value of a draw with that deviation; exponential and the heavy-tailed pareto add jitterMs on average.',
    ),
  loss: probability('The chance that a packet is lost, independently of the others.').default(0),
  burst: z
    .strictObject({
      enter: probability('The chance, at each packet, that a burst begins.').default(0),
      leave: probability('The chance, at each packet, that a burst ends. Its mean length is 1 / leave.').default(0.25),
      loss: probability('The chance that a packet in a burst is lost.').default(1),
    })
    .prefault({})
    .describe('Loss in bursts, by the Gilbert-Elliott model.'),
  duplicate: probability('The chance that a packet arrives twice.').default(0),
  reorder: probability('The chance that a packet is held back by reorderMs, so that later ones pass it.').default(0),
  reorderMs: quantity(0, 60_000, 'ms', 'How long a reordered packet is held back.').default(30),
  inOrder: z
    .boolean()
    .default(false)
    .describe('Behave as TCP does: a lost packet is sent again after retransmitMs, and all behind it wait.'),
  retransmitMs: quantity(1, 60_000, 'ms', 'With inOrder, the wait before a lost packet is sent again.').default(200),
  outages: intervals('Whatever is sent during an outage is dropped.'),
};

const direction = z.strictObject(faults);

/** The faults of one direction of the link. */
export type LinkFaults = z.output<typeof direction>;

/** Estimates of typical links, not measurements. Keys written beside a preset win over it. */
export const LINK_PRESETS = {
  wired: { delayMs: 0.3, jitterMs: 0.2, jitterShape: 'uniform', loss: 0, burst: {}, duplicate: 0, reorder: 0 },
  'field-wifi': {
    delayMs: 3,
    jitterMs: 6,
    jitterShape: 'pareto',
    loss: 0.01,
    burst: { enter: 0.004, leave: 0.3 },
    duplicate: 0.001,
    reorder: 0,
  },
  lte: {
    delayMs: 30,
    jitterMs: 10,
    jitterShape: 'exponential',
    loss: 0.002,
    burst: { enter: 0.001, leave: 0.2 },
    duplicate: 0,
    reorder: 0.002,
  },
} as const;

export const linkSettings = z.strictObject({
  preset: z
    .enum(['wired', 'field-wifi', 'lte'])
    .optional()
    .describe('Estimated faults of a typical link. Keys written beside it win.'),
  ...faults,
  trace: z.string().optional().describe('A mahimahi trace file: the times, in ms, at which 1500 bytes may cross.'),
  reverse: z
    .union([z.enum(['same', 'perfect']), direction])
    .default('same')
    .describe('The way back, for reports: the same faults with their own draws and no trace, none, or its own.'),
});

export const PERFECT_LINK: LinkFaults = direction.parse({});

/** The faults on the way back from the vehicle. */
export function reverseFaults(link: z.output<typeof linkSettings>): LinkFaults {
  return link.reverse === 'same' ? link : link.reverse === 'perfect' ? PERFECT_LINK : link.reverse;
}
