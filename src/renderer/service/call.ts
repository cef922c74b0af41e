import type { CallName, ParametersOf, ResultOf } from '../../protocol/api.ts';
import { errorOf } from '../../protocol/rpc.ts';
import type {} from '../../protocol/window-api.ts';

export const { desktop, on: onNotice } = window.furrow;

/** Asks the service. It rejects with an InputError when the user's input was at fault. */
export async function call<Name extends CallName>(name: Name, parameters: ParametersOf<Name>): Promise<ResultOf<Name>> {
  const reply = await window.furrow.call(name, parameters);
  if ('result' in reply) return reply.result;
  throw errorOf(reply.failure);
}
