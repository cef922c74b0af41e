import type { Tape } from '../kernel/tape.ts';
import { Message, MESSAGE_WIDTH } from '../link/message.ts';
import type { Outbox } from './outbox.ts';
import type { Source, SourceContext } from './source.ts';

/** Commands that were made elsewhere: by a live controller, in a log, or in a parent run. */
export class TapedSource implements Source {
  readonly id = 'controller';
  readonly version = 1;
  readonly role = 'physical';
  /** Its place on the tape is the outbox's count. */
  readonly state = {};
  private readonly outbox: Outbox;
  private readonly tape: Tape | null;
  private readonly message = new Float64Array(MESSAGE_WIDTH);

  constructor({ outbox, tape }: SourceContext) {
    this.outbox = outbox;
    this.tape = tape;
  }

  /** Returns whether the tape has more, for a later read. */
  read(): boolean {
    const { outbox, message } = this;
    while (this.tape?.message(outbox.state.sequence, message)) {
      if (!(message[Message.madeS] <= outbox.frames.clockS)) return true;
      outbox.send(message);
    }
    return false;
  }
}
