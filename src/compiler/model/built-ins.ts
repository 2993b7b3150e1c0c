import type { Placeholder } from './manifest.js';

const BUILT_INS: readonly Placeholder[] = [
  { name: 'CWD', aliases: ['KIMI_WORK_DIR'] },
  { name: 'OS', aliases: ['KIMI_OS'] },
  { name: 'DATE', aliases: ['KIMI_NOW'] },
  { name: 'USER_INSTRUCTIONS', aliases: ['KIMI_AGENTS_MD'] },
  { name: 'GIT_STATUS', aliases: [] },
  { name: 'KIMI_SHELL', aliases: [] },
  { name: 'KIMI_WORK_DIR_LS', aliases: [] },
  { name: 'KIMI_SKILLS', aliases: [] },
  { name: 'KIMI_ADDITIONAL_DIRS_INFO', aliases: [] },
  { name: 'KIMI_MODEL', aliases: [] },
];

export const BUILT_IN_PLACEHOLDERS: ReadonlyMap<string, Placeholder> = new Map(
  BUILT_INS.flatMap((placeholder) => [placeholder.name, ...placeholder.aliases].map((name) => [name, placeholder])),
);

/** The tokens that a budget keeps for the built-ins that are always short, if they have no `maxTokens`. They are never cut. */
export const SHORT_BUILT_INS: ReadonlyMap<string, number> = new Map([
  ['CWD', 64],
  ['OS', 16],
  ['DATE', 24],
  ['KIMI_SHELL', 24],
  ['KIMI_MODEL', 16],
]);

/** The built-ins whose value changes from one request to the next. */
export const VOLATILE_PLACEHOLDERS: ReadonlySet<string> = new Set(['DATE', 'GIT_STATUS', 'KIMI_WORK_DIR_LS']);
