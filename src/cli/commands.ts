import type { Command, Flag } from './command.js';

export const COMMON_FLAGS: Readonly<Record<string, Flag>> = {
  config: { value: 'PATH', help: 'the manifest; by default it is looked for from here upward' },
  format: { value: 'FORMAT', help: 'pretty, json, github or markdown' },
  strict: { help: 'let warnings fail' },
  'no-cache': { help: 'neither read nor write the cache' },
  quiet: { help: 'print only diagnostics' },
  help: { short: 'h', help: 'show this help' },
};

const EXCLUDE: Flag = { value: 'GLOB', help: 'leave out the files that match; may be repeated' };

const TAKING_IN: Readonly<Record<string, Flag>> = {
  config: { value: 'PATH', help: "the manifest to add to or create; by default this folder's" },
  'dry-run': { help: 'say what would be done, and write nothing' },
  exclude: EXCLUDE,
};

const BY_NAME: Readonly<Record<string, Command>> = {
  init: {
    job: 'application',
    operands: '[dir]',
    summary: 'write a small project that builds',
    flags: {},
    load: () => import('./commands/init.js'),
  },
  import: {
    job: 'application',
    operands: 'PATH…',
    summary: 'make a project of existing prompts or Jinja templates',
    flags: { ...TAKING_IN, 'trim-blocks': { help: 'read Jinja as with trim_blocks and lstrip_blocks' } },
    load: () => import('./commands/import.js'),
  },
  render: {
    job: 'application',
    operands: 'AGENT',
    summary: 'print what the model would read, with values filled in',
    flags: {
      set: { value: 'NAME=VALUE', help: 'give a placeholder its value; may be repeated' },
      values: { value: 'FILE', help: 'read values, lists too, from a JSON file; - is standard input' },
      flag: { value: 'NAME[=VALUE]', help: 'set a flag; may be repeated' },
      case: { value: 'NAME', help: "start from one of the agent's cases, and not from this folder" },
      template: { value: 'NAME', help: "print one of the agent's templates" },
    },
    load: () => import('./commands/render.js'),
  },
  explain: {
    job: 'application',
    operands: 'AGENT[:LINE]',
    summary: "show an agent's sections and budgets, or the source of one line",
    flags: { flag: { value: 'NAME[=VALUE]', help: 'set a run-time flag; may be repeated' } },
    load: () => import('./commands/explain.js'),
  },
  context: {
    job: 'repository',
    operands: '[FILE…]',
    summary: 'show what each runtime reads when it starts here and works on these files',
    flags: {
      runtime: { value: 'NAME', help: 'answer for this runtime; may be repeated' },
      why: { value: 'PATH', help: 'say why this file loads, or why it does not' },
      print: { help: 'print the text in the order that one runtime loads it' },
      base: { value: 'REF', help: 'report what changed since this git ref, in any folder' },
    },
    load: () => import('./commands/context.js'),
  },
  lint: {
    job: 'repository',
    operands: '[PATH…]',
    summary: 'check the files where they are, with no manifest',
    flags: {
      fix: { help: 'make the safe corrections in the files' },
      exclude: EXCLUDE,
      allow: { value: 'CODE', help: 'leave out this warning; may be repeated' },
      base: { value: 'REF', help: 'report only what is new since this git ref' },
    },
    load: () => import('./commands/lint.js'),
  },
  adopt: {
    job: 'repository',
    operands: '[PATH…]',
    summary: 'mirror the agent files that say the same, or take over those at PATH',
    flags: TAKING_IN,
    load: () => import('./commands/adopt.js'),
  },
  pull: {
    job: 'repository',
    operands: '[FILE…]',
    summary: 'move edits that were made in outputs into the sources',
    flags: { shared: { help: 'also change fragments and settings that other agents use' } },
    load: () => import('./commands/pull.js'),
  },
  eject: {
    job: 'repository',
    operands: '[agent…]',
    summary: 'stop managing agents, and leave their files as they are',
    flags: {},
    load: () => import('./commands/eject.js'),
  },
  build: {
    job: 'both',
    operands: '[agent…]',
    summary: 'compile, write the outputs and the lock, and report what changed',
    flags: {
      frozen: { help: 'fail, and write nothing, if the lock would change' },
      force: { help: 'replace files that promptc did not write, after saving a copy' },
    },
    load: () => import('./commands/build.js'),
  },
  check: {
    job: 'both',
    operands: '[agent…]',
    summary: 'fail on errors, or if a build would change anything',
    flags: { fix: { help: 'first correct each mistake that has one safe fix' } },
    load: () => import('./commands/check.js'),
  },
  diff: {
    job: 'both',
    operands: '[agent…]',
    summary: 'report what changed since the last build',
    flags: {
      base: { value: 'REF', help: 'compare with the sources at this git ref instead' },
      'exit-code': { help: 'exit 1 if anything changed' },
    },
    load: () => import('./commands/diff.js'),
  },
  watch: {
    job: 'both',
    operands: '[agent…]',
    summary: 'rebuild on every save',
    flags: {
      serve: { value: 'PORT', takesOptionalNumber: true, help: 'show a live preview page on this machine' },
      port: { value: 'PORT', help: "the preview page's port" },
      embed: { help: 'let an editor frame the preview page' },
    },
    load: () => import('./commands/watch.js'),
  },
  lsp: {
    job: 'other',
    operands: '',
    summary: 'serve an editor, over the Language Server Protocol on stdin and stdout',
    flags: {
      config: { value: 'PATH', help: "a manifest to serve besides the workspace's own; may be repeated" },
      clientProcessId: { value: 'PID', help: 'stop when this process, the editor, has ended' },
      stdio: { help: 'changes nothing; some editors pass it' },
    },
    load: () => import('./commands/lsp.js'),
  },
  assemble: {
    job: 'other',
    operands: '[prompt]',
    summary: 'print a one-off prompt: template, project context, git diff and your words',
    flags: {
      template: { short: 't', value: 'NAME', help: 'start with this template' },
      diff: { help: 'add `git diff HEAD`' },
      'work-dir': { short: 'w', value: 'DIR', help: 'the project folder; by default this one' },
      model: { short: 'm', value: 'MODEL', help: 'the value of KIMI_MODEL' },
      set: { value: 'NAME=VALUE', help: "give one of the template's placeholders its value; may be repeated" },
      'keep-placeholders': { help: "leave the template's placeholders as they are" },
      list: { help: 'list the templates' },
    },
    load: () => import('./commands/assemble.js'),
  },
};

export const COMMANDS: ReadonlyMap<string, Command> = new Map(Object.entries(BY_NAME));
