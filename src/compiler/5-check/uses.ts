// What a group of texts uses, which is all that the checks of the whole project need to know of them.
import type { Ask, Query } from '../../base/memo.js';
import { textOf } from '../../base/source-file.js';
import { categoryOfFile } from '../1-parse/section-name.js';
import type { Fragment, Requirement } from '../model/fragment.js';
import { namesInTags, nodesOf } from '../model/tree.js';

export interface Uses {
  /** Of placeholders, vars and flags. */
  readonly names: readonly string[];
  readonly categories: readonly string[];
}

export function namesInRequirements(requirements: readonly Requirement[]): string[] {
  return requirements.flatMap(({ key, values = [] }) =>
    [key, ...(key.value === 'has' ? values : [])].map(({ value }) => value),
  );
}

const NAMES: Query<Fragment, readonly string[]> = {
  compute({ tree, requirements, problems, source }) {
    // Syntax that will not run has an error of its own, and its names need no second message.
    const unread = [
      ...(problems.some(({ code }) => code === 'tag-invalid') ? [source.text] : []),
      ...nodesOf(tree, 'foreign').map(textOf),
      ...nodesOf(tree, 'codeTag').map(({ text }) => text),
    ];
    const printed = nodesOf(tree, 'placeholder').flatMap(({ name, isEscaped }) => (isEscaped ? [] : name));
    const words = unread.flatMap((text) => text.split(/\W+/));
    return [...new Set([...words, ...printed, ...namesInTags(tree), ...namesInRequirements(requirements)])];
  },
};

/** `texts` gives each one's name in `sources`. With `wantsNames` false no name is declared, so none can be unused. */
export function usesOf(texts: ReadonlyMap<Fragment, string>, wantsNames: boolean, ask: Ask): Uses {
  const files = [...texts].filter(([{ isSnippet }]) => !isSnippet);
  return {
    names: wantsNames ? [...new Set([...texts.keys()].flatMap((text) => ask(NAMES, text)))] : [],
    categories: [...new Set(files.map(([{ category }, name]) => category ?? categoryOfFile(name)))],
  };
}
