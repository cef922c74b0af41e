import { existsSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { InputError, messageOf } from '../core/errors.ts';
import { didYouMean } from '../core/suggest.ts';
import { furrowVersion } from '../host/installation.ts';
import { Cli, Exit, type GlobalOptions, type Streams } from './cli.ts';
import { COMMANDS } from './commands.ts';

const AFTERWORD = `
A run is named by its id, the start of its id, or its number.
Exit codes: 0 fine, 1 a check failed, 2 bad input, 3 the simulation or the store failed.`;

/** Resolves to the exit code. */
export async function runCommandLine(args: readonly string[], streams: Streams = process): Promise<number> {
  const program = new Command('furrow');
  const cli = new Cli(() => program.opts<GlobalOptions>(), streams);
  try {
    describe(program, cli, streams);
    await addCommands(program, cli, args);
    await program.parseAsync(args, { from: 'user' });
    return cli.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? Exit.fine : Exit.badInput;
    if (cli.interrupted) return Exit.interrupted;
    cli.note(messageOf(error));
    return error instanceof InputError ? Exit.badInput : Exit.failed;
  } finally {
    cli.close();
  }
}

function describe(program: Command, cli: Cli, { stdout, stderr }: Streams): void {
  program
    .description('A timing workbench for drive-by-wire controllers. Without a command, it opens the window.')
    .version(furrowVersion())
    .argument('[scenario]', 'a scenario, bundle or log to open in the window')
    .option('--json', 'print JSON instead of a report')
    .option('--store <file>', "the database of runs (default: FURROW_STORE, or else the window's)")
    .option('--set <key=value>', 'change a scenario key, or polaris.KEY; it repeats', collect)
    .configureOutput({ writeOut: (text) => stdout.write(text), writeErr: (text) => stderr.write(text) })
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => `${command.name()} ${command.usage()}` })
    .showHelpAfterError('Add --help to see how it is used.')
    .addHelpText('after', AFTERWORD)
    .helpCommand('help [command]', 'show the options of a command')
    .exitOverride()
    .allowExcessArguments()
    .action((file: string | undefined) => openWorkbench(cli, file, program.args.length));
}

/** A command is defined in full only if some argument spells its name. The help needs no more of the others. */
async function addCommands(program: Command, cli: Cli, args: readonly string[]): Promise<void> {
  for (const [name, { usage, summary, settings, load }] of Object.entries(COMMANDS)) {
    const command = program.command(name).usage(usage).description(summary).allowExcessArguments(false);
    if (!settings) command.hook('preAction', () => refuseSettings(cli, `furrow ${name}`));
    if (args.includes(name)) (await load()).define(command, cli);
  }
}

async function openWorkbench(cli: Cli, file: string | undefined, operands: number): Promise<void> {
  if (file !== undefined && !existsSync(file)) {
    const hint = /^[a-z-]+$/i.test(file) ? didYouMean(file, Object.keys(COMMANDS)) : 'Check the path.';
    throw new InputError(`"${file}" is neither a command nor a file. ${hint}`);
  }
  if (operands > 1) throw new InputError('The window opens one file. "furrow --help" lists the commands.');
  refuseSettings(cli, 'The window');
  const { openWindow } = await import('../host/electron/open-window.ts');
  cli.exitCode = await openWindow({ file, store: cli.storeFile });
}

function refuseSettings(cli: Cli, what: string): void {
  if (Object.keys(cli.settings).length === 0) return;
  const takers = Object.keys(COMMANDS).filter((name) => COMMANDS[name].settings);
  throw new InputError(`${what} does not take --set. These commands do: ${takers.join(', ')}.`);
}

function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}
