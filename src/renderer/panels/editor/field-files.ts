/** What a dropped boundary, AB line or route does to the draft. */
import { parse } from 'jsonc-parser';
import type { JsonPath } from '../../../core/jsonc.ts';
import type { FileGrant } from '../../../protocol/desktop.ts';
import { call, workbench } from '../../hooks/workbench.ts';

/** As much of the draft as matters here. It may have any mistake. */
interface Written {
  readonly world?: Readonly<Partial<Record<'crs' | 'terrain' | 'crop', unknown>>> & {
    readonly fields?: readonly ({ readonly boundary?: unknown } | null)[];
  };
}

/** Edits the draft, and says what it did. */
export async function addShapes({ token, name, path }: FileGrant): Promise<string> {
  const { draft } = workbench;
  const written = (): Written['world'] => (parse(draft.state.draft.scenarioText) as Written | undefined)?.world;
  const crs = written()?.crs;
  const { hasArea, line } = await call('world.shapes', { file: token, crs: typeof crs === 'string' ? crs : undefined });
  const listed = written()?.fields;
  const fields = Array.isArray(listed) ? (listed as NonNullable<typeof listed>) : [];
  const known = fields.findIndex((field) => field?.boundary === path);
  const last = hasArea ? (known < 0 ? fields.length : known) : fields.length - 1;
  const named = line?.name ? `${path}#${line.name}` : path;
  const set = (key: JsonPath, value: unknown): void => draft.editScenario(key, value);

  const done: string[] = [];
  let replaced = '';
  if (hasArea) {
    // Neither the farm nor a crop over all the ground leaves room for a field.
    const { terrain, crop } = written() ?? {};
    if (terrain === 'farm') set(['world', 'terrain'], 'flat');
    if (crop === true) set(['world', 'crop'], undefined);
    if (terrain === 'farm' || crop === true)
      replaced = `, in place of ${terrain === 'farm' ? 'the farm' : 'world.crop'}`;
    if (fields.length === 0) set(['world', 'fields'], [{ boundary: path }]);
    else if (known < 0) set(['world', 'fields', -1], { boundary: path });
    done.push('a field');
  }
  if (line?.isAb && last >= 0) {
    set(['world', 'fields', last, 'abLine'], named);
    done.push(hasArea ? 'its AB line' : "its field's AB line");
  } else if (line) {
    set(['route', 'file'], named);
    for (const other of ['waypoints', 'passes']) set(['route', other], undefined);
    done.push('its route');
  }
  const choice = line && line.others > 0 ? ` The file has other lines: name one after the # to take it instead.` : '';
  return `The draft has ${done.join(' and ')} from ${name}${replaced}.${choice}`;
}
