import type { Data } from '../../targets/shared/reading.js';
import type { Original } from '../read/original.js';
import type { ExistingProject } from './existing-project.js';
import { type Candidate, candidatesIn, isQuietText, staysText, withNames } from './marks.js';
import { isTemplate, runtimeTokens } from './tokenize.js';

/** In code, or spelled as the shell does, an unknown name is more likely an example than a gap to fill. */
function looksMeant(candidate: Candidate, isJinja: boolean): boolean {
  const { name, spelling, isClosed, isInCode, isEscaped } = candidate;
  if (!isClosed || isInCode || isEscaped || name === '__proto__') return false;
  return spelling === '{{NAME}}' || (/^[A-Z][A-Z0-9_]*$/.test(name) && (spelling !== '${NAME}' || isJinja));
}

/** A declaration reaches every agent, so it must not change how the text that is there already is read. */
function changesExistingText(name: string, { candidates, vocabulary }: ExistingProject): boolean {
  const withName = withNames(vocabulary, [name]);
  return candidates.some(
    (other) =>
      (staysText(other, vocabulary) && !staysText(other, withName)) ||
      (isQuietText(other, vocabulary) && !isQuietText(other, withName)),
  );
}

/** The entries to add to the manifest's `placeholders`. */
export function declarePlaceholders(originals: readonly Original[], existing: ExistingProject): Map<string, Data> {
  const declarations = new Map<string, Data>();
  const guessed = new Set<string>();
  for (const original of originals) {
    if (!original.runtime) {
      const isJinja = isTemplate(original);
      for (const candidate of candidatesIn(original.body.text))
        if (looksMeant(candidate, isJinja)) guessed.add(candidate.name);
      continue;
    }
    for (const token of runtimeTokens(original.body.text, original)) {
      if (token.kind !== 'placeholder' || existing.placeholders.has(token.name)) continue;
      const builtIn = original.runtime.reading.variables?.get(token.name);
      declarations.set(token.name, builtIn ? { as: builtIn } : {});
    }
  }
  for (const name of guessed) {
    const isTaken = declarations.has(name) || existing.vocabulary.known.has(name) || existing.literal.has(name);
    if (!isTaken && !changesExistingText(name, existing)) declarations.set(name, {});
  }
  return declarations;
}
