/** Turns key presses into commands, wherever the focus is, unless the focused control has a better claim. */
import { COMMAND_IDS, COMMANDS, type CommandId } from '../../protocol/commands.ts';
import { workbench } from '../hooks/workbench.ts';
import { acceleratorOf } from '../ui/keys.ts';
import { focusNextPart } from './parts.ts';
import { PressQueue } from './press-queue.ts';

const TEXT_ENTRY = '.monaco-editor, textarea, input:not([type=checkbox], [type=radio], [type=range])';
const TAKES_SPACE = 'button, input, summary';
const TAKES_ARROWS = '[role=tab], [role=separator], [role=gridcell], input';
const ARROWS = ['Left', 'Right', 'Home', 'End'];
/** F8 goes to the toasts. */
const FOCUS_KEYS = ['Tab', 'F6', 'F8'];
/** A repeat that waited this long in the event queue may have outlived the key's release. */
const STALE_REPEAT_MS = 50;

const BY_KEY = new Map(COMMAND_IDS.map((id) => [COMMANDS[id].key, id]));

let reserved: readonly string[] = [];

/** Whether a key belongs to an editor, a field, a dialog or a menu. */
export function isClaimed({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.closest(`${TEXT_ENTRY}, .dialog, .menu`) !== null;
}

/** Keeps keys, by their `code`, from being commands until the returned function is called. */
export function reserveKeys(codes: readonly string[]): () => void {
  reserved = codes;
  return () => (reserved = []);
}

export function listenForKeys(): void {
  const queue = new PressQueue((id) => workbench.commands.run(id));

  const onKeyDown = (event: KeyboardEvent): void => {
    if (FOCUS_KEYS.includes(event.key)) setTabbing(true);
    if (event.key === 'F6' && !document.querySelector('.dialog, .menu')) focusNextPart(event.shiftKey ? -1 : 1);
    if (event.key === 'Escape' && event.target instanceof HTMLInputElement && !event.target.closest('.dialog')) {
      event.target.blur();
    }
    const id = commandOf(event);
    if (id === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) queue.press(id);
    else if (performance.now() - event.timeStamp <= STALE_REPEAT_MS) queue.hold(id);
  };

  const onPointerDown = (): void => {
    queue.dropSteps();
    setTabbing(false);
  };

  addEventListener('keydown', onKeyDown, { capture: true });
  addEventListener('pointerdown', onPointerDown, { capture: true });
}

function commandOf(event: KeyboardEvent): CommandId | undefined {
  const accelerator = acceleratorOf(event);
  const id = BY_KEY.get(accelerator);
  const target = event.target as Element;
  if (id === undefined || target.closest('.dialog, .menu')) return undefined;
  if (isClaimed(event)) return COMMANDS[id].whileTyping && id;
  if (reserved.includes(event.code) && !event.ctrlKey && !event.metaKey) return undefined;
  // A control reached by Tab keeps its own keys. One that was merely clicked does not take Space from the transport.
  if (isTabbing() && accelerator === 'Space' && target.matches(TAKES_SPACE)) return undefined;
  if (isTabbing() && ARROWS.includes(accelerator) && target.matches(TAKES_ARROWS)) return undefined;
  return id;
}

/** Whether a key has moved the focus since the last click. The style sheets read it too, to show the focus. */
function isTabbing(): boolean {
  return document.documentElement.hasAttribute('data-tabbing');
}

function setTabbing(tabbing: boolean): void {
  document.documentElement.toggleAttribute('data-tabbing', tabbing);
}
