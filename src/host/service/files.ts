import { writeFile } from 'node:fs/promises';
import type { FileGrant } from '../../protocol/desktop.ts';
import { stampOf } from '../granted-files.ts';
import { checkNames, readText, saveText } from '../scenario/save-text.ts';
import { writeWhole } from '../write-whole.ts';
import type { Feature, ServiceContext } from './feature.ts';

/** Polling survives editors that save by renaming, and works on network drives. */
const WATCH_INTERVAL_MS = 500;

export function fileFeature({ files, notify }: ServiceContext): Feature {
  let stamps = new Map<FileGrant, string>();

  const timer = setInterval(() => {
    for (const [grant, before] of stamps) {
      const now = stampOf(grant.path);
      stamps.set(grant, now);
      if (now !== before) notify('file-changed', { file: grant.token, name: grant.name, exists: now !== '' });
    }
  }, WATCH_INTERVAL_MS);

  return {
    handlers: {
      'files.write': ({ file, contents }) => writeWhole(files.toWrite(file).path, (path) => writeFile(path, contents)),
      'files.read'({ file }) {
        if (!files.opened(file)) return { name: 'The file', path: '', text: null };
        const { name, path } = files.toEdit(file);
        return { name, path, text: readText(path) };
      },
      async 'files.save'({ file, text, expected, from }) {
        const grant = files.toEdit(file);
        const onDisk = expected === undefined ? null : readText(grant.path);
        if (onDisk !== null && (onDisk !== expected || onDisk === text)) return onDisk;
        if (grant.kind !== 'source') checkNames(text, grant, [grant, files.opened(from) ?? []].flat(), files);
        await saveText(grant.path, text);
        return text;
      },
      'files.watch'({ files: tokens }) {
        const grants = tokens.flatMap((token) => files.opened(token) ?? []);
        stamps = new Map(grants.map((grant) => [grant, stamps.get(grant) ?? stampOf(grant.path)]));
      },
    },
    close: () => clearInterval(timer),
  };
}
