/** What a scenario's choice of controller and delivery means. Other code asks here, and never tests the names. */
import type { Delivery, Scenario } from './schema.ts';

export type ControllerKind = Scenario['controller']['kind'];

export interface SourceTraits {
  /** It runs in cycles on the modelled clock, and drive-by-wire starts enabled for it. */
  readonly cyclic: boolean;
  /** Every cycle sends one command to all its subsystems, so its timing follows from the scenario alone. */
  readonly builtIn: boolean;
  /** Its commands are made outside the simulation, and reach it by the tape. */
  readonly taped: boolean;
  /** The whole tape is read from `controller.file` before the run. */
  readonly fromLog: boolean;
  /** The tape is written as the run goes, by a controller that must be connected. */
  readonly live: boolean;
  /** It follows `controller.waypoints`, and so is told the vehicle's pose. */
  readonly followsPath: boolean;
  readonly playsScript: boolean;
  readonly keyboard: boolean;
  /** Its cycles are those of `controller.command`, whose answers are recorded. */
  readonly program: boolean;
  /** Its program is ROS 2 nodes. They wake by their own timers and when reports arrive, and not at `controller.rateHz`. */
  readonly nodes: boolean;
}

const NONE = {
  cyclic: false,
  builtIn: false,
  taped: false,
  fromLog: false,
  live: false,
  followsPath: false,
  playsScript: false,
  keyboard: false,
  program: false,
  nodes: false,
};

const SOURCES: Readonly<Record<ControllerKind, SourceTraits>> = {
  cruise: { ...NONE, cyclic: true, builtIn: true },
  path: { ...NONE, cyclic: true, builtIn: true, followsPath: true },
  script: { ...NONE, cyclic: true, builtIn: true, playsScript: true },
  manual: { ...NONE, keyboard: true },
  log: { ...NONE, taped: true, fromLog: true },
  bridge: { ...NONE, taped: true, live: true },
  program: { ...NONE, cyclic: true, program: true },
  rclpy: { ...NONE, cyclic: true, program: true, nodes: true },
};

export function sourceOf({ controller }: { readonly controller: { readonly kind: ControllerKind } }): SourceTraits {
  return SOURCES[controller.kind];
}

/** Whether commands are made at `controller.rateHz`, and not at the times of a log or an outside controller. */
export function isOnGrid(scenario: Scenario): boolean {
  const { cyclic, nodes } = sourceOf(scenario);
  return cyclic && !nodes && scenario.controller.file === undefined;
}

export interface DeliveryTraits {
  /** Each step waits for its commands, and the way back takes no time. */
  readonly lockstep: boolean;
  /** A command applies at the step that matches its arrival, and not at the next one. */
  readonly timed: boolean;
  /** Commands are sampled once a tick by a paced sender, and a deep queue is trimmed. */
  readonly paced: boolean;
}

const DELIVERY_TRAITS: Readonly<Record<Delivery, DeliveryTraits>> = {
  timed: { lockstep: false, timed: true, paced: false },
  'per-frame': { lockstep: false, timed: false, paced: false },
  buffered: { lockstep: false, timed: false, paced: true },
  lockstep: { lockstep: true, timed: false, paced: false },
};

export function deliveryOf({ delivery }: { readonly delivery: Delivery }): DeliveryTraits {
  return DELIVERY_TRAITS[delivery];
}

/** What stands between a live run and the ROS graph that its controller is on, or null if there is no graph. */
export function hopOf(scenario: Scenario): 'the relay' | 'rosbridge_server' | null {
  const { relay, connect } = scenario.bridge;
  return !sourceOf(scenario).live ? null : relay ? 'the relay' : connect ? 'rosbridge_server' : null;
}
