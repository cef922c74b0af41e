import { HostLoop } from '../clock/clocks.ts';
import { BridgeNotes } from '../control/bridge-notes.ts';
import { Outbox } from '../control/outbox.ts';
import type { ProgramController } from '../control/program/controller.ts';
import type { Program } from '../control/program/protocol.ts';
import type { Source, SourceContext } from '../control/source.ts';
import { SOURCES } from '../control/sources.ts';
import { Transport } from '../delivery/transport.ts';
import { EventLog } from '../kernel/event-log.ts';
import { correctionsOf, type Corrections } from '../kernel/model.ts';
import type { Tape } from '../kernel/tape.ts';
import { Diary } from '../measure/blame/diary.ts';
import type { HistoryBefore } from '../measure/blame/inquiry.ts';
import { Meter } from '../measure/meter.ts';
import { StopWatch } from '../measure/stop-watch.ts';
import { TimingWatch } from '../measure/timing-watch.ts';
import { Tracking } from '../measure/tracking.ts';
import { VehicleWatch } from '../measure/vehicle-watch.ts';
import { worldOf } from '../scenario/site.ts';
import { Reporter } from '../ros/reports.ts';
import { whereaboutsOf } from '../ros/route.ts';
import { Sensors } from '../sensing/sensors.ts';
import { sourceOf } from '../scenario/traits.ts';
import { FarmState } from '../world/farm-state.ts';
import { Marks } from '../world/marks.ts';
import type { World } from '../world/world.ts';
import { Endings } from './endings.ts';
import { InputPlayer } from './input-player.ts';
import { historyOf } from './inputs.ts';
import { Peaks } from './peaks.ts';
import { assembleProgram } from './program.ts';
import { Ranger } from './ranger.ts';
import { modelVersionOf, type RunInput, type RunSetup } from './setup.ts';

/** The parts that every run has, wired together. Any other part is made from these. */
export interface Assembly extends SourceContext {
  readonly setup: RunSetup;
  readonly corrections: Corrections;
  readonly world: World;
  readonly program: ProgramController | null;
  readonly events: EventLog;
  readonly host: HostLoop;
  readonly source: Source | null;
  readonly diary: Diary;
  readonly notes: BridgeNotes | null;
  readonly transport: Transport;
  readonly inputs: InputPlayer;
  readonly marks: Marks;
  readonly ranger: Ranger;
  readonly timing: TimingWatch;
  readonly watch: VehicleWatch;
  readonly tracking: Tracking;
  readonly stops: StopWatch;
  readonly peaks: Peaks;
  readonly meter: Meter;
  readonly endings: Endings;
}

export function assemble(
  setup: RunSetup,
  recorded: readonly RunInput[],
  tape: Tape | null,
  given: Program | null,
): Assembly {
  const { scenario, survey } = setup;
  const corrections = correctionsOf(modelVersionOf(setup));
  const world = worldOf(setup, setup.terrain);
  const events = new EventLog(scenario.host.stepHz);
  const host = new HostLoop(tape);
  const transport = new Transport(scenario.delivery, host.frames, setup.trace);
  const outbox = new Outbox(transport);
  const inputs = new InputPlayer(recorded, events, transport.inbox.driver);
  const marks = new Marks(scenario.world.marks ? new FarmState(world) : null);
  const ranger = new Ranger(setup, world, marks.farm, transport.inbox);
  const { polaris } = ranger;
  const sensors = scenario.sensors ? new Sensors(scenario, polaris, events) : null;
  const reporter = new Reporter(polaris, scenario.host.stepHz, whereaboutsOf(setup), sensors);
  const program = assembleProgram(setup, recorded, { program: given, tape, events, reporter, frames: host.frames });
  const context = { program, sensors, corrections, scenario, survey, tape, cadenceS: setup.cadence, outbox, polaris };
  const source = SOURCES[scenario.controller.kind](context);
  const { subsystems } = polaris.state.dbw;
  const diary = new Diary(scenario, { host, schedule: source?.schedule ?? null, outbox, transport, subsystems });
  const history: HistoryBefore = (step) => historyOf(setup, inputs.amendmentsBefore(step));
  const timing = new TimingWatch(scenario.host.stepHz, events, transport, polaris, diary, history);
  outbox.listener = timing;
  transport.commands.listeners.push(timing);
  const tracking = new Tracking(polaris, survey, corrections.tidiesWaypoints);
  const stops = new StopWatch(polaris, host.frames, transport.inbox.driver, scenario.host.stepHz);
  outbox.onMade = (message) => stops.made(message);
  return {
    ...context,
    ...{ setup, world, source, diary },
    ...{ events, host, transport, inputs, marks, ranger, timing },
    ...{ tracking, stops },
    watch: new VehicleWatch(events, polaris, transport.inbox),
    notes: sourceOf(scenario).live ? new BridgeNotes(tape, events) : null,
    peaks: new Peaks({ polaris, tracking, marks, timing }),
    meter: new Meter(scenario.measures, scenario.host.stepHz),
    endings: new Endings(events, polaris, program),
  };
}
