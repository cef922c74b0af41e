import type { ReactElement, ReactNode } from 'react';
import { COMMANDS, MENUS } from '../../protocol/commands.ts';
import { closeDialog } from '../hooks/commands.ts';
import { Dialog, Keys } from '../ui/index.ts';
import './shortcut-sheet.css';

type Entry = readonly [action: string, how: ReactNode];

const SECTIONS: readonly (readonly [title: string, entries: readonly Entry[]])[] = [
  ...MENUS.filter((menu) => menu !== 'Help').map((menu) => {
    const keyed = Object.values(COMMANDS).filter((command) => command.menu === menu && command.key);
    return [menu, keyed.map(({ label, key }): Entry => [label.replace('…', ''), <Keys accelerator={key!} />])] as const;
  }),
  [
    'Driving',
    [
      ['Throttle, left, brake, right', <Keys accelerator="W+A+S+D" />],
      ['Full effort', <Keys accelerator="Shift" />],
      ['Gear P, R, N, L, H', <Keys accelerator="1+2+3+4+5" />],
    ],
  ],
  [
    'On the charts',
    [
      ['Move the cursor', 'Click, or drag the ruler'],
      ['Select a range', 'Drag'],
      ['Zoom', 'Wheel'],
      ['Pan', 'Shift and drag or wheel'],
      ['Show the whole run', 'Double-click'],
    ],
  ],
  [
    'On the map and in 3D',
    [
      ['Move the view', <Keys accelerator="Alt+Arrows" />],
      ['Zoom', <Keys accelerator="PgUp+PgDn" />],
    ],
  ],
  [
    'Getting around',
    [
      ['Next part of the window', <Keys accelerator="F6" />],
      ['Row above or below', <Keys accelerator="↑+↓" />],
      ['Messages', <Keys accelerator="F8" />],
    ],
  ],
  [
    'In the editors',
    [
      ['Enter the editor', <Keys accelerator="Enter" />],
      ['Suggest keys and values', <Keys accelerator="Ctrl+Space" />],
      ['Leave the editor', <Keys accelerator="Esc" />],
    ],
  ],
];

export function ShortcutSheet(): ReactElement {
  return (
    <Dialog title="Keyboard shortcuts" onClose={closeDialog} width={940}>
      <div className="shortcuts" tabIndex={0}>
        {SECTIONS.map(([title, entries]) => (
          <section key={title}>
            <h3>{title}</h3>
            <dl>
              {entries.map(([action, how]) => (
                <div key={action} className="row">
                  <dt className="grow">{action}</dt>
                  <dd className="muted">{how}</dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
