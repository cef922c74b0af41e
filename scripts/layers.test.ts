import { expect, test } from 'vitest';
import { circles, violations } from './layers.ts';

test.each([
  ['src/core/link/radio.ts', "import { readFileSync } from 'node:fs';", 'core may not use Node'],
  ['src/core/link/radio.ts', "import type { Store } from '../../host/store/store.ts';", 'core may not use host'],
  ['src/host/window.ts', "const { app } = await import('electron');", 'host may not use Electron'],
  ['src/renderer/app.tsx', "export * from '../host/text.ts';", 'renderer may not use host'],
  ['src/preload/index.ts', "import '../core/errors.ts';", 'preload may not use core'],
  ['src/host/text.ts', "import { sample } from './text.fixture.ts';", 'host may not use tests'],
  ['src/renderer/panels/map/map.tsx', "import '../scene/sky.ts';", 'one panel may not use another'],
  ['src/misc/thing.ts', '', 'is in no layer'],
])('%s is refused: %s', (file, source, reason) => {
  expect(violations(file, source)).toEqual([expect.stringContaining(reason)]);
});

test.each([
  ['src/core/vehicle/file.ts', "import data from '../../../resources/polaris.json'; import { z } from 'zod';"],
  ['src/main/index.ts', "import 'electron'; import 'node:fs'; import '../host/text.ts';"],
  ['src/core/link/radio.test.ts', "import 'node:fs';"],
])('%s is allowed: %s', (file, source) => {
  expect(violations(file, source)).toEqual([]);
});

test('a circle of folders is found, even one closed by a type or a loose file', () => {
  const ladder = {
    'src/core/link/pipe.ts': "import '../kernel/ring.ts'; import './link.ts';",
    'src/core/link/link.ts': "import './pipe.ts';",
    'src/core/kernel/ring.ts': "import '../errors.ts';",
    'src/core/kernel/ring.test.ts': "import '../link/pipe.ts';",
    'src/core/errors.ts': '',
  };
  expect(circles(ladder)).toEqual([]);
  expect(circles({ ...ladder, 'src/core/errors.ts': "import type { Pipe } from './link/pipe.ts';" })).toEqual([
    expect.stringContaining('src/core/link > src/core/kernel > src/core/errors.ts > src/core/link'),
    expect.stringContaining('src/core/kernel > src/core/errors.ts > src/core/link > src/core/kernel'),
  ]);
});
