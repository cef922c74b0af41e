import { Fate } from '../kernel/fates.ts';
import { Ring } from '../kernel/ring.ts';
import { CommandRecord } from '../link/record.ts';

/** Commands without a fate at once. One more is lost without a record, and counted. */
const MAX_OPEN_COMMANDS = 1 << 17;

/** A record is only lent to it. */
export interface CommandListener {
  /** The command has just been given its fate. */
  settled?(command: CommandRecord): void;
  /** It and all before it have their fates, and it leaves the log. */
  retired(command: CommandRecord): void;
}

/** Every command from when it is made until its fate is known. Queues elsewhere hold only ids into this. */
export class CommandLog {
  /** By id. */
  readonly records = new Ring(() => new CommandRecord());
  readonly state = { records: this.records, overflows: 0 };
  readonly listeners: CommandListener[] = [];

  /** Opens a record for a message. Returns null if the log is full. */
  open(message: Float64Array, sequence: number, madeStep: number): CommandRecord | null {
    const { records } = this;
    if (records.length === MAX_OPEN_COMMANDS) {
      this.state.overflows++;
      return null;
    }
    const command = records.push();
    command.message.set(message);
    command.id = records.end - 1;
    command.sequence = sequence;
    command.madeStep = madeStep;
    command.arrivedS = command.readS = command.readStep = command.step = NaN;
    command.fate = Fate.inFlight;
    command.fateIfUnrun = Fate.lost;
    return command;
  }

  /** Those with no fate yet, oldest first. */
  unsettled(): CommandRecord[] {
    return this.records.items().filter((command) => command.isOpen);
  }

  settle(command: CommandRecord, fate: number, step: number): void {
    command.fate = fate;
    command.step = step;
    for (let i = 0; i < this.listeners.length; i++) this.listeners[i].settled?.(command);
  }

  retire(): void {
    const { records, listeners } = this;
    while (records.length > 0 && !records.at(records.first).isOpen) {
      const command = records.shift();
      for (let i = 0; i < listeners.length; i++) listeners[i].retired(command);
    }
  }
}
