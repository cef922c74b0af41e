import type { CallName, ParametersOf, ResultOf } from '../../protocol/api.ts';
import type { Desktop, FileGrant, FileKind } from '../../protocol/desktop.ts';
import { errorOf } from '../../protocol/rpc.ts';
import type { FurrowApi } from '../../protocol/window-api.ts';
import { attempt, type toast } from '../ui/toast.ts';
import { BinSlice } from './bin.ts';
import { BreakpointsSlice } from './breakpoints.ts';
import { ChartsSlice } from './charts.ts';
import { CommandsSlice } from './commands.ts';
import { CompareSlice } from './compare.ts';
import { DraftSlice } from './draft.ts';
import { EventsSlice } from './events.ts';
import { FilesSlice } from './files.ts';
import { FitSlice } from './fit.ts';
import { HuntSlice } from './hunt.ts';
import { LaunchSlice } from './launch.ts';
import { LayoutSlice } from './layout.ts';
import { LibrarySlice } from './library.ts';
import { LogSlice } from './log.ts';
import { MapSlice } from './map.ts';
import { ProgramSlice } from './program.ts';
import { RunsSlice } from './runs.ts';
import { SceneSlice } from './scene.ts';
import { SessionSlice } from './session.ts';
import { SignalsSlice } from './signals.ts';
import { Slice } from './slice.ts';
import { SweepSlice } from './sweep.ts';
import { TasksSlice } from './tasks.ts';
import { TransportSlice } from './transport.ts';
import { ViewSlice } from './view.ts';

/** All that the model can reach. The window gives it the real things, and a test gives it fakes. */
export interface Platform {
  readonly service: Pick<FurrowApi, 'call' | 'on'>;
  readonly desktop: Desktop;
  readonly storage: Pick<Storage, 'getItem' | 'setItem'>;
  readonly toast: typeof toast;
}

/** What the window knows and can do, as a slice for each topic. It knows nothing of React or of the page. */
export class Workbench {
  readonly library = new LibrarySlice(this);
  readonly session = new SessionSlice(this);
  readonly view = new ViewSlice(this);
  readonly signals = new SignalsSlice(this);
  readonly draft = new DraftSlice(this);
  readonly files = new FilesSlice(this);
  readonly program = new ProgramSlice(this);
  readonly launch = new LaunchSlice(this);
  readonly transport = new TransportSlice(this);
  readonly breakpoints = new BreakpointsSlice(this);
  readonly events = new EventsSlice(this);
  readonly runs = new RunsSlice(this);
  readonly bin = new BinSlice(this);

  readonly layout = new LayoutSlice(this);
  readonly commands = new CommandsSlice(this);
  readonly charts = new ChartsSlice(this);
  readonly map = new MapSlice(this);
  readonly scene = new SceneSlice(this);

  readonly tasks = new TasksSlice(this);
  readonly compare = new CompareSlice(this);
  readonly sweep = new SweepSlice(this);
  readonly hunt = new HuntSlice(this);
  readonly fit = new FitSlice(this);
  readonly log = new LogSlice(this);

  readonly platform: Platform;
  readonly #listeners = new Set<() => void>();

  constructor(platform: Platform) {
    this.platform = platform;
    for (const slice of Object.values(this).filter((field) => field instanceof Slice)) {
      slice.connect();
      slice.subscribe(() => this.#listeners.forEach((listener) => listener()));
    }
  }

  /** Listens to every slice, and returns the way to stop. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Asks the service. It rejects with an InputError when the user's input was at fault. */
  async call<Name extends CallName>(name: Name, parameters: ParametersOf<Name>): Promise<ResultOf<Name>> {
    const reply = await this.platform.service.call(name, parameters);
    if ('result' in reply) return reply.result;
    throw errorOf(reply.failure);
  }

  toast(...message: Parameters<Platform['toast']>): void {
    this.platform.toast(...message);
  }

  /** Runs what nobody waits for, and shows its failure as a toast. */
  attempt(action: () => unknown): Promise<void> {
    return attempt(action, this.platform.toast);
  }

  /** Asks where to save, lets `write` fill the file, and says that it is done. */
  async saveWith(kind: FileKind, name: string, write: (file: FileGrant) => Promise<void>): Promise<void> {
    const { desktop } = this.platform;
    const file = await desktop.saveFile(kind, name);
    if (!file) return;
    await write(file);
    const action = { label: 'Show', run: () => desktop.showInFolder(file.token) };
    this.toast(`Saved ${file.name}.`, { tone: 'good', action });
  }

  /** Saves what the window itself has made. */
  saveAs(kind: FileKind, name: string, contents: (file: FileGrant) => Contents | Promise<Contents>): Promise<void> {
    return this.saveWith(kind, name, async (file) =>
      this.call('files.write', { file: file.token, contents: await contents(file) }),
    );
  }
}

type Contents = string | Uint8Array<ArrayBuffer>;
