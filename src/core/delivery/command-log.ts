import { MESSAGE_WIDTH } from '../link/message.ts';
import { Command, COMMAND_WIDTH, Fate } from '../link/record.ts';
import { Ring } from '../kernel/ring.ts';

/** Commands without a fate at once. One more is lost without a record, and counted. */
const MAX_OPEN_COMMANDS = 1 << 17;

/** A working column past the record: the fate that a command will have if it never runs. */
export const FALLBACK_FATE = COMMAND_WIDTH;

export interface CommandListener {
  /** The command whose row begins at `rows[at]` has just been given its fate. */
  settled(rows: Float64Array, at: number): void;
  /** It and all before it have their fates, and it leaves the log. */
  retired(rows: Float64Array, at: number): void;
}

/** Every command from when it is made until its fate is known. Queues elsewhere hold only ids into this. */
export class CommandLog {
  readonly state = { rows: new Ring(COMMAND_WIDTH + 1), overflows: 0 };
  readonly rows = this.state.rows;
  private readonly listener: CommandListener;

  constructor(listener: CommandListener) {
    this.listener = listener;
  }

  /** Opens a record for a message, and returns its id, or -1 if the log is full. */
  open(message: Float64Array, from: number, sequence: number, madeStep: number): number {
    const { rows } = this;
    if (rows.length === MAX_OPEN_COMMANDS) {
      this.state.overflows++;
      return -1;
    }
    const id = rows.end;
    const at = rows.push();
    const { cells } = rows;
    for (let column = 0; column < MESSAGE_WIDTH; column++) cells[at + column] = message[from + column];
    cells[at + Command.id] = id;
    cells[at + Command.sequence] = sequence;
    cells[at + Command.madeStep] = madeStep;
    cells[at + Command.arrivedS] = cells[at + Command.readS] = cells[at + Command.readStep] = NaN;
    cells[at + Command.step] = NaN;
    cells[at + Command.fate] = Fate.inFlight;
    cells[at + FALLBACK_FATE] = Fate.lost;
    return id;
  }

  isOpen(id: number): boolean {
    return id >= this.rows.first && this.rows.cells[this.rows.at(id) + Command.fate] === Fate.inFlight;
  }

  settle(id: number, fate: number, step: number): void {
    const { cells } = this.rows;
    const at = this.rows.at(id);
    cells[at + Command.fate] = fate;
    cells[at + Command.step] = step;
    this.listener.settled(cells, at);
  }

  retire(): void {
    const { rows } = this;
    while (rows.length > 0 && !this.isOpen(rows.first)) this.listener.retired(rows.cells, rows.at(rows.first++));
  }
}
