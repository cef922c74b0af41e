import { config } from 'zod/v4/core';

// Most schemas are used once here, so compiling them costs more than it saves. This must come before any is built.
config({ jitless: true });
const { runCommandLine } = await import('./program.ts');

// A reader such as `head` may stop early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

process.exitCode = await runCommandLine(process.argv.slice(2));
