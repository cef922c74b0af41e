/** From the simulation's rows back to the ds_dbw messages that they stand for. */
import { Edge, Message, Stream, unpackStreams } from '../../core/link/message.ts';
import { createDbwCommand, STREAMED_SUBSYSTEMS, type DbwCommand } from '../../core/vehicle/command.ts';
import {
  COMMAND_TOPICS,
  driveModeParts,
  type CommandKind,
  type RosMessage,
  type StreamedKind,
} from '../../core/ros/commands.ts';
import { wholeMessage } from '../../core/ros/reports.ts';
import { LOCK_REAR } from '../../core/vehicle/command.ts';

/** A built-in controller's one row may speak to several subsystems. Requests come first, as they act first. */
export function commandMessages(row: Float64Array, timeS: number): [CommandKind, RosMessage][] {
  const [streams, edges] = [row[Message.streams], row[Message.edges]];
  const command = createDbwCommand();
  const found: [CommandKind, RosMessage][] = [];
  unpackStreams(row, streams, command);
  if (edges & Edge.enable) found.push(['enable', {}]);
  if (edges & Edge.disable) found.push(['disable', {}]);
  if (edges & Edge.gear) found.push(['gear', { cmd: { value: row[Message.gear] } }]);
  if (edges & Edge.driveMode) found.push(['driveMode', driveModeFields(row[Message.driveMode])]);
  for (const kind of STREAMED_SUBSYSTEMS) {
    if (!(streams & Stream[kind])) continue;
    const { cmd, cmdType, enable } = command[kind];
    found.push([
      kind,
      { cmd, cmd_type: cmdType, enable, clear: (edges & Stream[kind]) !== 0, ...ownFields(kind, command) },
    ]);
  }
  return found.map(([kind, fields]) => [kind, wholeMessage(COMMAND_TOPICS[kind].type, fields, timeS)]);
}

function ownFields(kind: StreamedKind, command: DbwCommand): RosMessage {
  const { steering, ulc } = command;
  if (kind === 'steering') return { cmd_rate: steering.cmdRate, cmd_accel: steering.cmdAccel, ignore: steering.ignore };
  if (kind !== 'ulc')
    return { rate_inc: command[kind].rateInc, rate_dec: command[kind].rateDec, ignore: command[kind].ignore };
  return {
    limit_accel: ulc.limitAccel,
    limit_decel: ulc.limitDecel,
    limit_jerk_throttle: ulc.limitJerkThrottle,
    limit_jerk_brake: ulc.limitJerkBrake,
    enable_shift: ulc.enableShift,
    enable_shift_park: ulc.enableShiftPark,
    coast_decel: ulc.coastDecel,
  };
}

function driveModeFields(mode: number): RosMessage {
  const { awd, rearDiff } = driveModeParts(mode);
  return { ...(mode !== LOCK_REAR && { awd_mode_cmd: awd }), rear_diff_cmd: rearDiff };
}
