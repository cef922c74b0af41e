import { z } from 'zod';

/** How to read the log that `controller.file` names. */
export const logOptions = z.strictObject({
  stream: z.string().optional().describe('The stream that lends its timing to a built-in controller.'),
});

/** Where an outside controller finds the simulated vehicle. */
export const bridgeOptions = z.strictObject({
  port: z.int().min(0).max(65_535).default(9090).describe('The rosbridge port. 0 picks a free one.'),
});
