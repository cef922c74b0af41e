import type { Part } from '../kernel/part.ts';
import type { InForce } from '../scenario/amend.ts';
import type { Assembly } from './assembly.ts';
import { Implement } from './implement.ts';

/** Gives null where the scenario has no use for the part. */
export type PartMaker = (run: Assembly) => Part<InForce> | readonly Part<InForce>[] | null;

/** What a run is made of, in the order in which a command meets it: from the clock and the controller to the ground. */
export const PARTS: readonly PartMaker[] = [
  (run) => run.events,
  (run) => run.diary,
  (run) => run.host,
  (run) => run.source,
  (run) => run.outbox,
  (run) => run.transport,
  (run) => run.inputs,
  (run) => run.ranger,
  (run) => new Implement(run.polaris),
  (run) => run.marks,
  (run) => run.sensors,
  (run) => run.program?.parts ?? null,
  ({ notes }) => notes && [notes, notes.outputs],
  (run) => run.timing,
  (run) => run.watch,
  (run) => run.tracking,
  (run) => run.tracking.routePart(run.scenario),
  (run) => run.stops,
  (run) => run.peaks,
  (run) => (run.meter.isIdle ? null : run.meter),
  (run) => run.endings,
];
