import type { Problem } from '../../../base/diagnostic.js';
import type { Ask, Query } from '../../../base/memo.js';
import { lineEndAt, type SourceFile } from '../../../base/source-file.js';
import { Field } from '../../../base/yaml/field.js';
import { type ParsedYaml, reportYamlProblems } from '../../../base/yaml/tree.js';
import type { Frontmatter } from '../../model/fragment.js';
import { logicInCodeOf, NO_FRONTMATTER } from './frontmatter.js';
import { findFrontmatter, paddedYaml, parseLooseYaml, reportUnreadBlock } from './frontmatter-block.js';

const SETTINGS: Query<string, ParsedYaml> = { storedAs: 'runtime-frontmatter', compute: parseLooseYaml };

interface RuntimeFrontmatter extends Frontmatter {
  /** They count only for a runtime that reads settings. */
  readonly settingsProblems: readonly Problem[];
}

/** The frontmatter of an agent's `source`. It belongs to the runtime, so only the key `promptc` steers the build. */
export function readRuntimeFrontmatter(source: SourceFile, ask: Ask): RuntimeFrontmatter {
  const settingsProblems: Problem[] = [];
  const report = (problem: Problem): unknown => settingsProblems.push(problem);
  const block = findFrontmatter(source.text);
  // A runtime looks for it on line 1 alone.
  if (block?.opener.start !== 0) return { ...NO_FRONTMATTER, settingsProblems };
  if (block.bodyStart === 'unclosed') {
    reportUnreadBlock(source, block, report);
    return { ...NO_FRONTMATTER, settingsProblems };
  }
  const { root, problems } = ask(SETTINGS, paddedYaml(source.text, block));
  reportYamlProblems(problems.slice(0, 1), source, 'frontmatter-invalid', report);
  const data = root?.kind === 'map' ? new Field(root, source) : undefined;
  const own = data?.get('promptc');
  return {
    ...NO_FRONTMATTER,
    bodyStart: Math.min(source.text.length, lineEndAt(source.text, block.yaml.end) + 1),
    data,
    hasLogicInCode: logicInCodeOf(own),
    allowed: own?.itemsOf('allow').map(({ located }) => located) ?? [],
    settingsProblems,
  };
}
