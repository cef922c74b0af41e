import { InputError } from '../../core/errors.ts';
import type { CallName, ParametersOf, ResultOf } from '../../protocol/api.ts';
import type {} from '../../protocol/window-api.ts';

export const { desktop, on: onNotice } = window.furrow;

/** Asks the service. It rejects with an InputError when the user's input was at fault. */
export async function call<Name extends CallName>(name: Name, parameters: ParametersOf<Name>): Promise<ResultOf<Name>> {
  const reply = await window.furrow.call(name, parameters);
  if ('result' in reply) return reply.result;
  const { message, problems } = reply.failure;
  throw problems.length > 0 ? new InputError(problems) : new Error(message);
}
