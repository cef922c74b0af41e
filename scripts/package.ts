/** Builds this platform's installers into `dist`. `--quick`, for tests, packs `out` as it is and compresses lightly. */
import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import manifest from '../package.json' with { type: 'json' };
import { electronFolder, electronVersion, provideElectron, systemNeeds } from '../src/host/electron/binary.ts';
import { hasProgram } from '../src/host/electron/system.ts';
import { bundle, main, run } from './tools.ts';

const { values: options } = parseArgs({
  options: { out: { type: 'string', default: 'dist' }, quick: { type: 'boolean', default: false } },
});

const DEBIAN_ARCH = process.arch === 'x64' ? 'amd64' : process.arch;
/** What better-sqlite3's binary needs, which is newer than what Electron does. */
const OLDEST_LIBC = 'libc6 (>= 2.34)';

const DESKTOP_FILES = {
  'usr/share/applications/furrow.desktop': 'packaging/linux/furrow.desktop',
  'usr/share/mime/packages/furrow.xml': 'packaging/linux/furrow.xml',
  'usr/share/icons/hicolor/512x512/apps/furrow.png': 'resources/icons/icon.png',
  'usr/share/icons/hicolor/scalable/apps/furrow.svg': 'resources/icons/icon.svg',
  'usr/share/doc/furrow/copyright': 'LICENSE',
};

function sizeKib(folder: string): number {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return Math.ceil(files.reduce((sum, file) => sum + statSync(join(folder, file)).size, 0) / 1024);
}

function controlFile(packages: readonly string[], app: string): string {
  const fields = {
    Package: manifest.name,
    Version: manifest.version,
    Architecture: DEBIAN_ARCH,
    Maintainer: manifest.author,
    'Installed-Size': sizeKib(app),
    Depends: [OLDEST_LIBC, ...packages.map((name) => `${name} | ${name}t64`)].join(', '),
    Section: 'science',
    Priority: 'optional',
    Description: manifest.description,
  };
  return Object.entries(fields)
    .map(([name, value]) => `${name}: ${value}\n`)
    .join('');
}

async function packageForLinux(electron: string): Promise<void> {
  const root = join(options.out, 'root');
  const app = join(root, 'opt', 'furrow');
  mkdirSync(join(root, 'opt'), { recursive: true });
  const unpacked = readdirSync(options.out).find((name) => name.endsWith('-unpacked'))!;
  renameSync(join(options.out, unpacked), app);
  rmSync(join(app, 'resources', 'default_app.asar'), { force: true });
  await run(['chmod', '-R', 'u=rwX,go=rX', app]);

  const archive = join(options.out, `furrow-${manifest.version}-linux-${process.arch}.tar.gz`);
  const gzip = options.quick ? 'gzip -1' : 'gzip';
  await run(['tar', '-c', '-I', gzip, '--owner=0', '--group=0', '-f', archive, '-C', join(app, '..'), 'furrow']);

  if (hasProgram('dpkg-deb')) await makeDeb(root, app, Object.values(systemNeeds(electron)));
  else console.error('There is no dpkg-deb here, so only the portable archive was made.');
  rmSync(root, { recursive: true });
}

async function makeDeb(root: string, app: string, packages: readonly string[]): Promise<void> {
  // Chromium's sandbox falls back on this helper where user namespaces are restricted.
  chmodSync(join(app, 'chrome-sandbox'), 0o4755);
  for (const [installed, source] of Object.entries(DESKTOP_FILES)) cpSync(source, join(root, installed));
  mkdirSync(join(root, 'usr', 'bin'));
  symlinkSync('../../opt/furrow/furrow', join(root, 'usr', 'bin', 'furrow'));
  mkdirSync(join(root, 'DEBIAN'));
  writeFileSync(join(root, 'DEBIAN', 'control'), controlFile(packages, app));

  const deb = join(options.out, `furrow_${manifest.version}_${DEBIAN_ARCH}.deb`);
  await run(['dpkg-deb', '--root-owner-group', '-Zzstd', options.quick ? '-z1' : '-z12', '--build', root, deb]);
}

await main(async () => {
  process.umask(0o022);
  const electron = provideElectron();
  if (!options.quick) await bundle();
  rmSync(join(options.out, 'root'), { recursive: true, force: true });
  await run([
    'electron-builder',
    '--config=packaging/electron-builder.yml',
    `--config.directories.output=${options.out}`,
    `--config.electronDist=${electronFolder(electron)}`,
    `--config.electronVersion=${electronVersion(electron)}`,
  ]);
  if (process.platform === 'linux') await packageForLinux(electron);

  const made = readdirSync(options.out).filter((name) => name.startsWith('furrow'));
  console.log(`\nBuilt with Electron ${electronVersion(electron)}:`);
  for (const name of made) console.log(`  ${join(options.out, name)}`);
});
