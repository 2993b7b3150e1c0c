// Preloaded into a measured process: its peak memory at exit, and its live heap on SIGUSR2, in MB on stderr.
// The CPU time so far, in ms, follows the live heap.
const { writeSync } = require('node:fs');

process.on('exit', () => writeSync(2, `\npeak ${process.resourceUsage().maxRSS / 1024}\n`));
process.on('SIGUSR2', () => {
  const { user, system } = process.cpuUsage();
  // Buffers that one collection finds dead are freed in the background, so only the next one sees them gone.
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  writeSync(2, `live ${(heapUsed + external) / 2 ** 20} cpu ${(user + system) / 1000}\n`);
});
