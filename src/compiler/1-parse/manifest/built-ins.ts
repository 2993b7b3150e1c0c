import type { ValueType } from '../../../runtime/value-type.js';
import type { AgentSpec, Placeholder } from '../../model/manifest.js';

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

/** The names to offer and to suggest. Kimi's are known to every agent, but are of use only to one that Kimi runs. */
export function offeredPlaceholders(
  agent: Pick<AgentSpec, 'placeholders' | 'declaredPlaceholders' | 'targets'>,
): string[] {
  const isForKimi = agent.targets.some(({ name }) => name.startsWith('kimi-'));
  const isOffered = (name: string): boolean =>
    isForKimi || !name.startsWith('KIMI_') || agent.declaredPlaceholders.has(name);
  return [...agent.placeholders.keys()].filter(isOffered);
}

/** The tokens that a budget keeps for a number, or for true or false. */
const SCALAR_TOKENS = 12;

/** The most tokens that a value can take, if that is known. */
export function boundOf({ name, maxTokens, type }: Placeholder): number | undefined {
  if (maxTokens !== undefined || !type) return maxTokens ?? SHORT_BUILT_INS.get(name);
  return boundOfType(type);
}

export function boundOfType(type: ValueType): number | undefined {
  return type === 'number' || type === 'boolean' ? SCALAR_TOKENS : undefined;
}

/** The tokens that a budget keeps for the built-ins that are always short, if they have no `maxTokens`. They are never cut. */
const SHORT_BUILT_INS: ReadonlyMap<string, number> = new Map([
  ['CWD', 64],
  ['OS', 16],
  ['DATE', 24],
  ['KIMI_SHELL', 24],
  ['KIMI_MODEL', 16],
]);

/** The built-ins whose value changes from one request to the next. */
export const VOLATILE_PLACEHOLDERS: ReadonlySet<string> = new Set(['DATE', 'GIT_STATUS', 'KIMI_WORK_DIR_LS']);
