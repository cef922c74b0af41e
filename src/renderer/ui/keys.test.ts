import { expect, test } from 'vitest';
import { COMMANDS } from '../../protocol/commands.ts';
import { acceleratorOf } from './keys.ts';

const NO_MODIFIERS = { ctrlKey: false, metaKey: false, shiftKey: false, altKey: false };

test.each([
  [{ key: ' ' }, 'Space'],
  [{ key: 'ArrowRight', shiftKey: true }, 'Shift+Right'],
  [{ key: 'k', ctrlKey: true, metaKey: true }, 'CmdOrCtrl+K'],
  [{ key: 'b', altKey: true }, 'Alt+B'],
  [{ key: '?', shiftKey: true }, '?'],
  [{ key: '+', shiftKey: true }, '='],
  // AltGr on a German keyboard.
  [{ key: '[', ctrlKey: true, altKey: true }, '['],
])('%o spells %s', (press, accelerator) => {
  expect(acceleratorOf({ ...NO_MODIFIERS, ...press })).toBe(accelerator);
});

test('no key is used twice, or taken from the driver', () => {
  const keys = [...'WASD12345', ...Object.values(COMMANDS).flatMap(({ key }) => key ?? [])];
  expect(keys).toEqual([...new Set(keys)]);
});
