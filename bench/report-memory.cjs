// Preloaded into a measured process: its peak memory at exit, and its live heap on SIGUSR2, in MB on stderr.
const { writeSync } = require('node:fs');

process.on('exit', () => writeSync(2, `\npeak ${process.resourceUsage().maxRSS / 1024}\n`));
process.on('SIGUSR2', () => {
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  writeSync(2, `live ${(heapUsed + external) / 2 ** 20}\n`);
});
