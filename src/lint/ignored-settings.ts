// Limits and scopes that a runtime passes over, so that an agent may do more or a rule loads at another time.
import type { Problem } from '../base/diagnostic.js';
import { lettersOf } from '../base/suggest.js';
import { anyOf, matcherOf } from '../loading/globs.js';
import { isUnder } from '../loading/paths.js';
import type { Loaded } from '../loading/session.js';
import type { Checked, View } from './view.js';

interface Meaning {
  readonly runtime: string;
  /** The runtime's own key, and the letters of the others that people write for it. */
  readonly key: string;
  readonly others: RegExp;
  readonly effect: string;
}

const toolLimit = (runtime: string): Meaning => ({
  runtime,
  key: 'tools',
  others: /^(?:allowed|allow|permitted)tools$|^toolsallowed$/,
  effect: 'the agent gets every tool',
});

const scope = (runtime: string, key: string, effect: string): Meaning => ({
  runtime,
  key,
  others: /^(?:globs|paths|applyto|appliesto|files|filepatterns?|filematchpattern)$/,
  effect,
});

const MEANINGS: Readonly<Record<string, Meaning>> = {
  'claude-code': toolLimit('Claude Code'),
  'copilot-agent': toolLimit('Copilot'),
  'kimi-code': toolLimit('Kimi Code'),
  opencode: { ...toolLimit('OpenCode'), key: 'permission' },
  'claude-rule': scope('Claude Code', 'paths', 'the rule loads in every session'),
  cursor: scope('Cursor', 'globs', 'the rule does not load with those files'),
  'copilot-instructions': scope('Copilot in VS Code', 'applyTo', 'the rule does not load with those files'),
};

function ignoredKey({ file, target }: Checked): Problem | [] {
  // A Cursor rule in another runtime's folder is reported as misplaced.
  const meaning = target === 'cursor' && /\.(?:claude|github)\//.test(file.path) ? undefined : MEANINGS[target];
  if (!meaning || file.setting(meaning.key) || file.setting('alwaysApply')?.boolean) return [];
  const { runtime, key, others, effect } = meaning;
  const field = file.frontmatter?.settings?.entries.find(
    (each) => others.test(lettersOf(each.key)) && each.items.length,
  );
  if (!field) return [];
  const message = `${runtime} does not know \`${field.key}\` here, so ${effect}`;
  return { code: 'setting-ignored', at: field.keyAt, message, help: `write \`${key}\`` };
}

/** Globs may wait for files that are still to come, so it takes a sign that they have missed theirs. */
function unmatchedScope({ scope: own, folder }: Loaded, files: readonly string[], view: View): Problem | [] {
  if (!own || files.some(own.matches)) return [];
  const problem = {
    code: 'glob-unmatched',
    at: own.at,
    message: `no file matches \`${own.key}\`, so this rule never loads by it`,
  } as const;
  const deeper = anyOf(own.globs.map((glob) => matcherOf(`**/${glob.replace(/^\.?\/|["']/g, '')}`)));
  const missed = files.find((path) => isUnder(folder, path) && deeper(path));
  if (missed) return { ...problem, help: `to match ${missed}, give the whole path or start with \`**/\`` };
  const [path, removal] = [...view.history().removed].find(([each]) => own.matches(each)) ?? [];
  return removal ? { ...problem, help: `the last that did was ${path}, until ${removal.commit.slice(0, 9)}` } : [];
}

export function ignoredSettings(view: View): Problem[] {
  const { checked, surveys, repository } = view;
  // Where two runtimes read one rule, the first is the one whose folder it is in.
  const scoped = surveys.toReversed().flatMap(({ loaded }) => loaded.filter((entry) => entry.scope));
  const rules = new Map(scoped.map((entry) => [entry.scope?.at.source.path, entry]));
  const files = rules.size ? [...repository.tree].flatMap(([path, kind]) => (kind === 'folder' ? [] : path)) : [];
  return [...checked.flatMap(ignoredKey), ...[...rules.values()].flatMap((rule) => unmatchedScope(rule, files, view))];
}
