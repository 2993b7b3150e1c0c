// Preloaded into the CLI. At the FAULT_AT-th call that changes the disk, it kills the process or fails with FAULT.
const fs = require('node:fs');

const { FAULT, FAULT_AT, FAULT_CALLS } = process.env;
let calls = 0;

for (const name of FAULT_CALLS.split(',')) {
  const original = fs[name];
  fs[name] = (...args) => {
    if (++calls !== Number(FAULT_AT)) return original(...args);
    // A write is cut off half way, as it would be in life.
    if (name === 'writeFileSync') original(args[0], args[1].slice(0, args[1].length / 2), args[2]);
    if (FAULT === 'KILL') process.kill(process.pid, 'SIGKILL');
    throw Object.assign(new Error(FAULT), { code: FAULT, syscall: name });
  };
}
