import { COMMANDS, type CommandId } from '../../protocol/commands.ts';

/** Runs the commands of key presses in order. Those that repeat, such as a step, finish before the next begins. */
export class PressQueue {
  readonly #run: (id: CommandId) => Promise<void>;
  #waiting: CommandId[] = [];
  #busy = false;

  /** `run` never rejects. */
  constructor(run: (id: CommandId) => Promise<void>) {
    this.#run = run;
  }

  press(id: CommandId): void {
    this.#waiting.push(id);
    if (!this.#busy) void this.#drain();
  }

  /** A held key repeats only once the last press has shown, so none is left over at its release. */
  hold(id: CommandId): void {
    if (COMMANDS[id].repeats && !this.#busy) this.press(id);
  }

  /** A click overtakes the queue. A step that was still waiting would then undo a click on Play. */
  dropSteps(): void {
    this.#waiting = this.#waiting.filter((id) => !COMMANDS[id].repeats);
  }

  async #drain(): Promise<void> {
    this.#busy = true;
    for (let id = this.#waiting.shift(); id; id = this.#waiting.shift()) {
      const done = this.#run(id);
      if (COMMANDS[id].repeats) await done;
    }
    this.#busy = false;
  }
}
