/** What the commands' own records say of a silence, before any trial. */
import { NetPacing } from '../../delivery/pacing.ts';
import { NET_PACKET_RATE_HZ } from '../../delivery/redundancy.ts';
import type { Cause } from '../../kernel/events.ts';
import type { Scenario } from '../../scenario/schema.ts';
import { deliveryOf, hopOf } from '../../scenario/traits.ts';
import type { CommandGap } from './gap.ts';

/** A silence, as far as it is known. */
export interface Evidence {
  readonly scenario: Scenario;
  readonly gap: CommandGap;
  /** Those that it hit, and the position of the one whose commands these are. */
  readonly subsystems: readonly string[];
  readonly lane: number;
  readonly timeoutSteps: number;
  /** The step that tripped, and the one at which a fresh command ended the silence, if one has. */
  readonly step: number;
  readonly freshStep: number | null;
  /** The wall clock now, and the length of the frame in which the last command applied. */
  readonly nowS: number;
  readonly frameS: number;
  /** The usual time between this subsystem's commands, or 0 while that is unknown. */
  readonly periodS: number;
  /** The latest step at which the buffer trimmed a backlog, or 0. */
  readonly trimStep: number;
}

/** On the wall clock. While the silence lasts they are the least that it can come to. */
export function gapsOf({ gap, nowS, periodS }: Evidence): { sendS: number; arrivalS: number } {
  if (gap.nextArrivedS < Infinity) return { sendS: gap.sendGapS, arrivalS: gap.nextArrivedS - gap.arrivedS };
  const nextSendS = gap.lost > 0 || gap.lastSentS === gap.sentS ? gap.lastSentS + periodS : 0;
  return {
    sendS: Math.max(gap.sendGapS, nowS - gap.lastSentS, periodS),
    arrivalS: Math.max(nowS - gap.arrivedS, nextSendS - gap.sentS),
  };
}

/** A period this close to the timeout trips on the least disturbance, so it is a fault in itself. */
export function leavesNoMargin({ periodS, scenario, timeoutSteps }: Evidence): boolean {
  return periodS * scenario.host.stepHz > 0.75 * timeoutSteps;
}

/** The stages, by how much each added to the gap between commands that it was handed, most first. */
export function likelyCauses(evidence: Evidence): Cause[] {
  const { scenario, gap, timeoutSteps, periodS } = evidence;
  const { stepHz, timeScale } = scenario.host;
  if (deliveryOf(scenario).lockstep) return gap.lost > 0 ? ['link', 'lockstep'] : ['lockstep', 'link'];

  const { sendS, arrivalS } = gapsOf(evidence);
  const timeoutS = timeoutSteps / stepHz;
  const added: [Cause, number][] = [
    ['controller', leavesNoMargin(evidence) ? sendS : sendS - periodS],
    ['link', arrivalS - sendS],
    ['delivery', timeoutS / timeScale - arrivalS],
    ['time-scale', timeoutS - Math.max(timeoutS / timeScale, arrivalS)],
  ];
  const causes = added.sort((a, b) => b[1] - a[1]).map(([cause]) => cause);
  if (causes[0] !== 'delivery' || !deliveryOf(scenario).paced) return causes;

  // A buffer that once runs dry drops the next commands as late, so whatever emptied it comes first.
  const linkWidened = arrivalS - sendS > 1 / NET_PACKET_RATE_HZ + 1 / stepHz;
  const first = timeScale > 1 + NetPacing.MAX_DILATION ? 'time-scale' : linkWidened ? 'link' : 'delivery';
  return [...new Set<Cause>([first, ...causes])];
}

/** Whether nothing at all arrived for a whole timeout of wall time. */
export function isLongOnTheWall({ gap, nowS, timeoutSteps, scenario }: Evidence): boolean {
  return (Math.min(gap.nextArrivedS, nowS) - gap.arrivedS) * scenario.host.stepHz > timeoutSteps - 1e-6;
}

/** Commands come by way of a ROS graph and a hop to it, whose delays look like the controller's own. */
export function isRelayed({ scenario }: Evidence): boolean {
  return hopOf(scenario) !== null;
}

export function senderOf(evidence: Evidence): string {
  return isRelayed(evidence) ? `the controller, ROS or ${hopOf(evidence.scenario)}` : 'the controller';
}
