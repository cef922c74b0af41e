/** Calls and notices between the window and the service, over one message port. */
import { z } from 'zod';
import { InputError, messageOf, type Problem } from '../core/errors.ts';

/** A named operation. The service checks its parameters on arrival; the result is only typed. */
export interface Call<Parameters extends z.ZodType = z.ZodType, Result = unknown> {
  readonly parameters: Parameters;
  /** Never set. It carries the type. */
  readonly result?: Result;
}

/** Declares a call, as in `takes({ runId }).gives<Summary>()`. */
export function takes<Shape extends z.ZodRawShape>(
  shape: Shape,
): { gives<Result = void>(): Call<z.ZodObject<Shape, z.core.$strict>, Result> } {
  return { gives: () => ({ parameters: z.strictObject(shape) }) };
}

export const runId = z.string().min(1).max(64);
export const step = z.int().min(0);
/** Stands for a file that the user chose. The window never names a path. */
export const fileToken = z.string().min(1).max(128);
/** Values by `--set` key. */
export const settings = z.record(z.string().max(200), z.json());

export const request = z.strictObject({ id: z.int(), name: z.string().max(64), parameters: z.unknown() });
export type Request = z.output<typeof request>;

/** Errors cross as data. `problems` is filled when the user's input was at fault. */
export interface Failure {
  readonly message: string;
  readonly problems: readonly Problem[];
}

export function failureOf(error: unknown): Failure {
  return { message: messageOf(error), problems: error instanceof InputError ? error.problems : [] };
}

export function errorOf({ message, problems }: Failure): Error {
  return problems.length > 0 ? new InputError(problems) : new Error(message);
}

export type Reply<Result = unknown> = { readonly result: Result } | { readonly failure: Failure };

export type ServiceMessage = ({ readonly id: number } & Reply) | { readonly notice: string; readonly payload: unknown };
