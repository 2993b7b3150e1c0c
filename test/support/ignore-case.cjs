// Preloaded into the CLI. It makes the disk ignore case and keep it, as it usually does on macOS and Windows.
const fs = require('node:fs');
const { basename, dirname, join, resolve } = require('node:path');

const { readdirSync, existsSync, statSync } = fs;

function onDisk(path) {
  if (typeof path !== 'string' || dirname(resolve(path)) === resolve(path)) return path;
  const folder = onDisk(dirname(resolve(path)));
  const names = existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : [];
  return join(folder, names.find((name) => name.toLowerCase() === basename(path).toLowerCase()) ?? basename(path));
}

for (const name of ['open', 'stat', 'lstat', 'readdir', 'readFile', 'writeFile', 'mkdir', 'rm', 'rmdir', 'chmod']) {
  const original = fs[`${name}Sync`];
  fs[`${name}Sync`] = (path, ...rest) => original(onDisk(path), ...rest);
}

const { renameSync } = fs;
fs.renameSync = (from, to) =>
  renameSync(onDisk(from), onDisk(from) === onDisk(to) ? join(onDisk(dirname(to)), basename(to)) : onDisk(to));
