// Loaded into a measured command. It prints what the process used, as its last line on standard error.
const { readFileSync } = process.getBuiltinModule('node:fs');

process.on('exit', () => {
  const usage = process.resourceUsage();
  // On Linux, maxRSS is never less than that of the benchmark which started the process.
  if (process.platform === 'linux') usage.maxRSS = Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status'))[1]);
  console.error(JSON.stringify(usage));
});
