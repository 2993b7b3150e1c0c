// Preloaded into the CLI. It acts as another program would, on the calls of `call` whose paths end in `path`.
// After `skip` such calls, it appends `text` to the file `appendTo` or fails with `code`, at most `times` times.
const fs = require('node:fs');

const { platform, rules } = JSON.parse(process.env.INTERFERE);
if (platform) Object.defineProperty(process, 'platform', { value: platform });

for (let { call, path, skip = 0, times = 1, appendTo, text, code } of rules) {
  const original = fs[call];
  fs[call] = (...args) => {
    const matches = args.slice(0, call === 'renameSync' ? 2 : 1).some((each) => String(each).endsWith(path));
    if (matches && skip-- <= 0 && times-- > 0) {
      if (code) throw Object.assign(new Error(code), { code, syscall: call });
      fs.appendFileSync(appendTo, text);
    }
    return original(...args);
  };
}
