// What to say to someone who types a command or an option that promptc does not have.
import { nearest, suggest } from '../base/suggest.js';
import { COMMANDS } from './commands.js';

/** What other tools call the same jobs. */
const OTHER_NAMES: Readonly<Record<string, readonly string[]>> = {
  build: ['compile', 'generate', 'gen', 'make', 'bundle', 'emit', 'apply', 'sync', 'update', 'run'],
  check: ['validate', 'verify', 'test', 'doctor', 'ci', 'dry-run'],
  'check --fix': ['fix', 'format', 'fmt'],
  init: ['new', 'create', 'setup', 'start'],
  diff: ['status', 'changes', 'compare'],
  'watch --serve': ['serve', 'preview', 'dev'],
  'render AGENT': ['print', 'show', 'cat'],
  'explain AGENT': ['inspect', 'tokens', 'count', 'blame'],
  'import PATH': ['convert', 'migrate', 'split'],
  '--version': ['version'],
};

function commandFor(word: string): string | undefined {
  return COMMANDS.has(word) ? word : Object.keys(OTHER_NAMES).find((usage) => OTHER_NAMES[usage]?.includes(word));
}

export function adviceOnCommand(typed: string): string {
  if (/\.ya?ml$/.test(typed)) return `did you mean \`promptc build --config ${typed}\`?`;
  if (/\.\w+$/.test(typed)) return `to check that file, run \`promptc lint ${typed}\``;
  const word = nearest(typed, [...COMMANDS.keys(), ...Object.values(OTHER_NAMES).flat()]);
  return word ? `did you mean \`promptc ${commandFor(word)}\`?` : 'see `promptc --help`';
}

export function adviceOnOption(typed: string, known: readonly string[], command: string): string {
  const seeHelp = `see \`promptc ${command} --help\``;
  const name = typed.replace(/^-+/, '');
  const other = commandFor(name);
  const otherwise = other && other !== command ? `did you mean \`promptc ${other}\`? Or ${seeHelp}` : seeHelp;
  return suggest(
    typed,
    known.map((flag) => `--${flag}`),
    otherwise,
  );
}
