import type { Kind } from './mention.js';

/** A key or a value in YAML, by the keys that lead to it. Lists add nothing, since one value stands for a list of one. */
export interface YamlPlace {
  /** For a key, those of the map that holds it. */
  readonly keys: readonly string[];
  readonly isKey: boolean;
  readonly isFrontmatter: boolean;
}

/** What the text at a place names. A `text` may hold placeholders. */
export interface Role {
  readonly kind: Kind | 'fileOrSection' | 'folder' | 'category' | 'warning' | 'type' | 'text';
  readonly owner?: string | undefined;
  readonly isDeclaration: boolean;
}

type Rule = readonly [pattern: string, kind: Role['kind'], declares?: 'declares'];

const AGENT = 'agents/*';
const ENTRY = `(?:${AGENT}/fragments|append)`;
const CONDITION = `(?:${ENTRY}|${AGENT}/(?:tools|reminders|templates(?:/*)?|messages)|frontmatter)/(?:when|unless)`;
const CASE = `${AGENT}/cases/*`;
const FLAGS = `(?:${AGENT}|${CASE})/flags`;
const VARS = `(?:${AGENT}/)?vars`;
const PLACEHOLDERS = `(?:${AGENT}/)?placeholders`;

/** The keys of a condition that are no flags. */
export const CONDITION_KEYS: readonly string[] = ['tool', 'target', 'has'];

// `*` is any one key, and a group in parentheses is the owner. The first match counts.
const KEYS: readonly Rule[] = [
  [`${VARS}|${PLACEHOLDERS}`, 'value', 'declares'],
  [`${PLACEHOLDERS}/(*/type(?:/.+)?)`, 'field', 'declares'],
  [`${VARS}/(*)`, 'field', 'declares'],
  ['flags', 'flag', 'declares'],
  ['tools', 'tool', 'declares'],
  ['reminders', 'reminder', 'declares'],
  ['templates', 'template', 'declares'],
  ['agents', 'agent', 'declares'],
  [`${FLAGS}|${CONDITION}`, 'flag'],
  [`${CASE}/values`, 'value'],
  [`${AGENT}/targets`, 'target'],
  [`${AGENT}/budget`, 'category'],
];

const VALUES: readonly Rule[] = [
  [`${PLACEHOLDERS}/*/as|${CONDITION}/has`, 'value'],
  [`${PLACEHOLDERS}/(*)/list`, 'field', 'declares'],
  [`${PLACEHOLDERS}/*/type(?:/.+)?`, 'type'],
  ['filters', 'call', 'declares'],
  [`${AGENT}/tools(?:/name)?|reminders/*/trigger/beforeTool|${CONDITION}/tool`, 'tool'],
  [`${AGENT}/reminders(?:/name)?`, 'reminder'],
  [`${AGENT}/templates(?:/name)?`, 'template'],
  [`${AGENT}/targets|${CONDITION}/target`, 'target'],
  [CONDITION, 'flag'],
  ['flags/(*)/values', 'choice', 'declares'],
  ['flags/(*)/default', 'choice'],
  [`(?:${FLAGS}|${CONDITION})/(*)`, 'choice'],
  [`${AGENT}/extends|append/agents`, 'agent'],
  [
    `(?:${ENTRY}|${AGENT}/source)(?:/path)?|tools/*(?:/description|/schema)?|(?:reminders|templates)/*(?:/path)?`,
    'file',
  ],
  [`${AGENT}/(?:targets/skill/files|templates/*(?:/path)?|messages/(?:user|assistant))|${CASE}/values`, 'file'],
  [`${AGENT}/omit|${ENTRY}/(?:before|after|replace)`, 'fileOrSection'],
  [`${AGENT}/sections|frontmatter/section`, 'section'],
  ['frontmatter/category', 'category'],
  ['frontmatter/promptc/allow', 'warning'],
  ['sources|outDir|root', 'folder'],
  [`${ENTRY}/title|${AGENT}/description|${AGENT}/targets/.+`, 'text'],
];

const [KEY_RULES = [], VALUE_RULES = []] = [KEYS, VALUES].map((rules) =>
  rules.map(([pattern, kind, declares]) => ({
    pattern: new RegExp(`^(?:${pattern.replaceAll('*', '[^/]+')})$`),
    kind,
    isDeclaration: declares !== undefined,
  })),
);

/** The one table of which names stand where. The index and completion both read it. */
export function roleAt({ keys, isKey, isFrontmatter }: YamlPlace): Role | undefined {
  const path = (isFrontmatter ? ['frontmatter', ...keys] : keys).join('/');
  for (const { pattern, kind, isDeclaration } of isKey ? KEY_RULES : VALUE_RULES) {
    const match = pattern.exec(path);
    if (match) return { kind, isDeclaration, owner: match[1] };
  }
  return undefined;
}
