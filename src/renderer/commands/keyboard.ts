/** Turns key presses into commands, wherever the focus is, unless the focused control has a better claim. */
import { COMMAND_IDS, COMMANDS, type CommandId } from '../../protocol/commands.ts';
import { acceleratorOf } from './keys.ts';
import { runCommand } from './registry.ts';

const TEXT_ENTRY = '.monaco-editor, textarea, input:not([type=checkbox], [type=radio], [type=range])';
const TAKES_SPACE = 'button, input, summary';
const TAKES_ARROWS = '[role=tab], [role=separator], input';
const ARROWS = ['Left', 'Right', 'Home', 'End'];
/** A repeat that waited this long in the event queue may have outlived the key's release. */
const STALE_REPEAT_MS = 50;

const BY_KEY = new Map(COMMAND_IDS.map((id) => [COMMANDS[id].key, id]));

/** Whether a key belongs to an editor, a field, a dialog or a menu. */
export function isClaimed({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.closest(`${TEXT_ENTRY}, .dialog, .menu`) !== null;
}

export function listenForKeys(): void {
  // A control reached by Tab keeps its own keys. One that was merely clicked does not take Space from the transport.
  const root = document.documentElement;
  let queue = Promise.resolve();
  let queued = 0;
  let clicks = 0;

  const commandOf = (event: KeyboardEvent): CommandId | undefined => {
    const accelerator = acceleratorOf(event);
    const id = BY_KEY.get(accelerator);
    const target = event.target as Element;
    if (id === undefined || target.closest('.dialog, .menu')) return undefined;
    if (isClaimed(event)) return COMMANDS[id].whileTyping && id;
    const tabbing = root.hasAttribute('data-tabbing');
    if (tabbing && accelerator === 'Space' && target.matches(TAKES_SPACE)) return undefined;
    if (tabbing && ARROWS.includes(accelerator) && target.matches(TAKES_ARROWS)) return undefined;
    return id;
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Tab') root.toggleAttribute('data-tabbing', true);
    if (event.key === 'Escape' && event.target instanceof HTMLInputElement && !event.target.closest('.dialog')) {
      event.target.blur();
    }
    const id = commandOf(event);
    if (id === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    const { repeats } = COMMANDS[id];
    // Every press counts, in order. A held key only repeats once the last step has shown, so none is left at release.
    if (event.repeat && (!repeats || queued > 0 || performance.now() - event.timeStamp > STALE_REPEAT_MS)) return;
    if (!repeats) return void queue.then(() => runCommand(id));
    queued++;
    // A click overtakes the queue, so it cancels the presses still in it. One of them could otherwise undo Play.
    const clicksBefore = clicks;
    queue = queue.then(() => (clicks === clicksBefore ? runCommand(id) : undefined)).finally(() => queued--);
  };

  const onPointerDown = (): void => {
    clicks++;
    root.removeAttribute('data-tabbing');
  };

  addEventListener('keydown', onKeyDown, { capture: true });
  addEventListener('pointerdown', onPointerDown, { capture: true });
}
