/** Every source of commands is a part that, at each read, puts into the outbox all that it has made by then. */
import type { Corrections } from '../kernel/model.ts';
import type { Part } from '../kernel/part.ts';
import type { Tape } from '../kernel/tape.ts';
import type { InForce } from '../scenario/amend.ts';
import type { Scenario } from '../scenario/schema.ts';
import type { Survey } from '../scenario/survey.ts';
import type { Sensors } from '../sensing/sensors.ts';
import type { Polaris } from '../vehicle/polaris.ts';
import type { Controller } from './controller.ts';
import type { Outbox } from './outbox.ts';
import type { Schedule } from './schedule.ts';

export interface Source extends Part<InForce> {
  /** When it runs, if that is modelled. */
  readonly schedule?: Schedule;
  read(): void;
}

/** What a source is made from. */
export interface SourceContext {
  /** The one that the run begins with. */
  readonly scenario: Scenario;
  readonly survey: Survey | undefined;
  readonly corrections: Corrections;
  readonly outbox: Outbox;
  readonly polaris: Polaris;
  readonly sensors: Sensors | null;
  readonly tape: Tape | null;
  readonly program: Controller | null;
  /** The send times, in s from the first, that a log lends to a cyclic controller. */
  readonly cadenceS: Float64Array | null;
}
