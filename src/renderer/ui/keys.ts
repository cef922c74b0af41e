/** Matching and showing keys, which are written as Electron accelerators. */

type KeyPress = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey'>;

const IS_MAC = navigator.platform.startsWith('Mac');
const NAMES: Record<string, string> = { ' ': 'Space', ArrowLeft: 'Left', ArrowRight: 'Right', '+': '=' };
const SYMBOLS: Record<string, string> = { CmdOrCtrl: IS_MAC ? '⌘' : 'Ctrl', Left: '←', Right: '→', '=': '+' };

/** The accelerator that a key press spells. */
export function acceleratorOf({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyPress): string {
  const name = NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  // Which modifiers a sign or digit needs depends on the layout, so only the character that was typed counts.
  const isSign = /^[^A-Z]$/.test(name);
  const command = IS_MAC ? metaKey : ctrlKey;
  const parts = isSign
    ? [command && !altKey && 'CmdOrCtrl']
    : [command && 'CmdOrCtrl', altKey && 'Alt', shiftKey && 'Shift'];
  return [...parts.filter(Boolean), name].join('+');
}

/** The caps to show for an accelerator. */
export function keyCaps(accelerator: string): string[] {
  return accelerator.split('+').map((part) => SYMBOLS[part] ?? part);
}
