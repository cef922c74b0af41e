/** The scenario keys of a user's own controller. */
import { z } from 'zod';
import { quantity } from './fields.ts';

const word = z.string().max(10_000);

export const commandLine = z
  .array(word, { error: 'Give the program and its arguments as a list, as in ["python3", "follower.py"].' })
  .min(1)
  .max(100);

export const programKeys = {
  command: commandLine
    .optional()
    .describe(
      'For program and rclpy: what to run, in the scenario\'s folder and with no shell. "node" is Furrow\'s own.',
    ),
  folder: word
    .optional()
    .describe(
      "For program and rclpy: another folder to run it in, from the scenario's. Its command and sources count from there.",
    ),
  params: z
    .record(z.string(), z.json())
    .default({})
    .describe('For program: values of your own, which it is told. For rclpy: ROS parameters.'),
  sources: z
    .array(word)
    .max(100)
    .optional()
    .describe(
      'For program and rclpy: files that count as its code, besides those that the command names and those import.',
    ),
  answerLimitS: quantity(
    0,
    86_400,
    's',
    'For program and rclpy: the real time to wait for one answer. 0 waits for ever, as under a debugger.',
  ).default(10),
};
