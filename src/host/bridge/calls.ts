/** Service calls, from when a client makes them until the run has answered. */
import { show } from '../../core/ros/check.ts';
import { BadMessage } from '../../core/ros/commands.ts';
import { absolute, serviceName } from './graph.ts';
import { LIMITS } from './limits.ts';
import { SERVICES, type FromBridge, type Outcome, type Service } from './messages.ts';
import type { OperationId, Peer } from './peer.ts';
import { argument, callRosapi, type Present } from './rosapi.ts';

export interface Caller {
  readonly peer: Peer;
  readonly id: OperationId;
  /** As the client spelt it. */
  readonly service: unknown;
}

const SERVICE_BY_NAME = new Map(SERVICES.map((service) => [serviceName(service), service]));

export class Calls {
  readonly #deliver: (message: FromBridge) => void;
  readonly #callers = new Map<number, Caller>();
  #count = 0;

  constructor(deliver: (message: FromBridge) => void) {
    this.#deliver = deliver;
  }

  get waiting(): number {
    return this.#callers.size;
  }

  /** Every call is answered, for silence leaves the caller waiting. Returns why it was refused, if it was. */
  take(caller: Caller, args: unknown, present: Present): string | null {
    try {
      const name = absolute(caller.service, 'service');
      const service = SERVICE_BY_NAME.get(name);
      if (service) this.#ask(caller, service, argument(args, 'steps', 0) ?? 1);
      else respond(caller, true, callRosapi(name, args, present));
      return null;
    } catch (error) {
      if (!(error instanceof BadMessage)) throw error;
      respond(caller, false, error.message);
      return error.message;
    }
  }

  #ask(caller: Caller, service: Service, steps: unknown): void {
    if (typeof steps !== 'number' || !Number.isInteger(steps) || steps < 0 || steps > LIMITS.stepsPerCall) {
      throw new BadMessage(`steps must be a whole number from 0 to ${LIMITS.stepsPerCall}, not ${show(steps)}.`);
    }
    if (this.#callers.size >= LIMITS.waitingCalls) {
      throw new BadMessage(`${LIMITS.waitingCalls} calls are waiting already. Wait for their replies.`);
    }
    this.#callers.set(++this.#count, caller);
    this.#deliver({ kind: 'call', call: this.#count, service, steps });
  }

  answer(call: number, outcome: Outcome): void {
    const caller = this.#callers.get(call);
    if (!caller) return;
    this.#callers.delete(call);
    const failed = 'error' in outcome;
    // On a ROS graph the services are std_srvs/Trigger, which has room for these two fields only.
    if (caller.peer.isRelay)
      respond(caller, true, { success: !failed, message: failed ? outcome.error : JSON.stringify(outcome) });
    else respond(caller, !failed, failed ? outcome.error : outcome);
  }
}

function respond({ peer, id, service }: Caller, result: boolean, values: unknown): void {
  peer.send({ op: 'service_response', id, service: typeof service === 'string' ? service : '', values, result });
}
