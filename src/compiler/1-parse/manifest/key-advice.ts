import type { Targets } from '../../model/target.js';

/** What other tools, or a first guess, call the manifest's keys. */
const SYNONYMS: Readonly<Record<string, RegExp>> = {
  vars: /^(?:variables?|constants|values|env|params|parameters|context)$/i,
  placeholders: /^(?:inputs?|arguments|args)$/i,
  fragments: /^(?:files|includes?|parts|prompts?|system|system_?prompt|instructions|content)$/i,
  agents: /^(?:prompts|roles|personas)$/i,
  sources: /^(?:src|src_?dir|source_?dir|fragments)$/i,
  outDir: /^(?:out|output|output_?dir|dist|dest)$/i,
  targets: /^(?:outputs?|formats?|runtimes?|platforms?)$/i,
  extends: /^(?:inherits?|base|parent)$/i,
  budget: /^(?:max_?tokens|token_?limit|limit)$/i,
  omit: /^(?:exclude|ignore|skip)$/i,
  when: /^(?:if|condition)$/i,
  path: /^(?:file|src)$/i,
};

/** Help for a key that is no slip of a known one. `known` are the keys of the map that holds it. */
export function adviceOnKey(key: string, known: readonly string[], targets: Targets): string | undefined {
  const synonym = known.find((name) => SYNONYMS[name]?.test(key));
  if (synonym) return `did you mean \`${synonym}\`?`;
  const isAgent = known.includes('extends');
  const owners = [...targets].filter(([, { options }]) => Object.hasOwn(options, key)).map(([name]) => name);
  const owner = owners.includes('claude-code') ? 'claude-code' : owners[0];
  if (isAgent && owner)
    return `\`${key}\` is a setting of a target, so write it there: \`targets: { ${owner}: { ${key}: … } }\``;
  if (isAgent && ['literal', 'logic', 'jinja', 'filters', 'sources', 'outDir'].includes(key))
    return `\`${key}\` belongs at the top of the manifest`;
  if (known.includes('agents') && (owner || ['targets', 'budget', 'sections'].includes(key)))
    return `\`${key}\` belongs to an agent; to share it, give it to an \`abstract\` agent that the others extend`;
  return undefined;
}
