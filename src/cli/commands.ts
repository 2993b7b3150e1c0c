import type { Command, Flag } from './command.js';

export const COMMON_FLAGS: Readonly<Record<string, Flag>> = {
  config: { value: 'PATH', help: 'the manifest; by default it is looked for from here upward' },
  format: { value: 'FORMAT', help: 'pretty, json, github or markdown' },
  strict: { help: 'let warnings fail' },
  'no-cache': { help: 'neither read nor write the cache' },
  quiet: { help: 'print only diagnostics' },
  help: { short: 'h', help: 'show this help' },
};

export const COMMANDS: ReadonlyMap<string, Command> = new Map<string, Command>([
  [
    'init',
    {
      operands: '[dir]',
      summary: 'write a small project that builds',
      flags: {},
      load: () => import('./commands/init.js'),
    },
  ],
  [
    'import',
    {
      operands: 'PATH…',
      summary: 'turn existing prompts into a project in this folder',
      flags: {},
      load: () => import('./commands/import.js'),
    },
  ],
  [
    'build',
    {
      operands: '[agent…]',
      summary: 'compile, write the outputs and the lock, and report what changed',
      flags: {
        frozen: { help: 'fail, and write nothing, if the lock would change' },
        force: { help: 'replace files that promptc did not write, after saving a copy' },
      },
      load: () => import('./commands/build.js'),
    },
  ],
  [
    'check',
    {
      operands: '[agent…]',
      summary: 'fail on errors, or if a build would change anything',
      flags: {},
      load: () => import('./commands/check.js'),
    },
  ],
  [
    'diff',
    {
      operands: '[agent…]',
      summary: 'report what changed since the last build',
      flags: {
        base: { value: 'REF', help: 'compare with the sources at this git ref instead' },
        'exit-code': { help: 'exit 1 if anything changed' },
      },
      load: () => import('./commands/diff.js'),
    },
  ],
  [
    'watch',
    { operands: '[agent…]', summary: 'rebuild on every save', flags: {}, load: () => import('./commands/watch.js') },
  ],
  [
    'explain',
    {
      operands: 'AGENT[:LINE]',
      summary: "show an agent's sections and budgets, or the source of one line",
      flags: {},
      load: () => import('./commands/explain.js'),
    },
  ],
]);
