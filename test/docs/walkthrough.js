import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { CLI, ENV, REPOSITORY } from '../support/project-folder.js';
import { remark } from './markdown.js';

const NPX = `npx() { shift; "${process.execPath}" "${CLI}" "$@"; }`;

/**
 * Follows a page as a reader would. A code block marked `file=PATH` is saved, one marked `append=PATH` is added to that
 * file, and the commands of a `console` block are run. Gives each such block as it is shown and as it really ran.
 */
export function follow(markdown, app) {
  app.write({ '.gitignore': 'node_modules\n', 'package.json': '{ "type": "module" }\n' }).git('init');
  mkdirSync(app.path('node_modules'));
  symlinkSync(REPOSITORY, app.path('node_modules/promptc'));

  const run = (line) =>
    `${line}\n${spawnSync('sh', ['-c', `${NPX}\nexec 2>&1\n${line.slice(2)}`], { cwd: app.folder, env: ENV }).stdout}`;

  const sessions = [];
  for (const { lang, meta, value } of remark.parse(markdown).children.filter(({ type }) => type === 'code')) {
    const [action, path] = meta?.split('=') ?? [];
    if (action === 'file') app.write({ [path]: `${value}\n` });
    if (action === 'append') app.write({ [path]: `${app.read(path)}${value}\n` });
    if (lang !== 'console') continue;
    const commands = value.split('\n').filter((line) => line.startsWith('$ '));
    sessions.push({ shown: value, actual: commands.map(run).join('').trimEnd() });
  }
  return sessions;
}
