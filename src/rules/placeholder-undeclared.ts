import type { Query } from '../base/memo.js';
import { covers, lineAt, textOf } from '../base/source-file.js';
import {
  type BuiltAgent,
  type Fragment,
  nodesOf,
  type PlaceholderNode,
  type Project,
  type Rule,
  type Unfilled,
} from '../compiler/model.js';
import { isRenderedLater } from './shared/is-rendered-later.js';

const SPEAKS_OF_SYNTAX = /\b(?:syntax|variables?|placeholders?|templates?)\b/i;

/** Each `{{UPPER_NAME}}` that is all of a code span, or a part of a path that is. */
const ALONE_IN_CODE_SPANS: Query<Fragment, PlaceholderNode[]> = {
  compute({ tree, source: { text } }) {
    const codeBlocks = nodesOf(tree, 'code');
    return nodesOf(tree, 'placeholder').filter(({ name, spelling, isInCode, isClosed, isEscaped, start, end }) => {
      if (!isInCode || !isClosed || isEscaped || spelling !== '{{NAME}}' || !/^[A-Z][A-Z0-9_]+$/.test(name))
        return false;
      const isAlone =
        /`[\w./~{}-]*$/.test(text.slice(Math.max(0, start - 200), start)) &&
        /^[\w./{}-]*`/.test(text.slice(end, end + 200));
      return isAlone && !covers(codeBlocks, start);
    });
  },
};

function undeclaredInCode(
  { agent, texts, unfilled }: BuiltAgent,
  { manifest, ask }: Project,
): Pick<Unfilled, 'node' | 'at'>[] {
  // In a project that declares no names, such a line is about another tool's placeholders.
  const declaresNames = manifest.declaredVars.length + agent.declaredPlaceholders.size > 0;
  const isAccountedFor = (node: PlaceholderNode, { tree }: Fragment): boolean =>
    [agent.vars, agent.flags, agent.placeholders, manifest.literal].some((names) => names.has(node.name)) ||
    (!declaresNames && SPEAKS_OF_SYNTAX.test(textOf(lineAt(node.source, node.start)))) ||
    unfilled.some((each) => each.node === node) ||
    [...nodesOf(tree, 'for').flatMap(({ loop }) => loop ?? []), ...nodesOf(tree, 'set')].some(({ names }) =>
      names.some(({ value }) => value === node.name),
    ) ||
    // A branch for other agents may use their vars.
    (manifest.declaredVars.some(({ value }) => value === node.name) &&
      nodesOf(tree, 'if').some((each) => covers([each], node.start)));
  return [...texts].flatMap((text) =>
    ask(ALONE_IN_CODE_SPANS, text).flatMap((node) =>
      isAccountedFor(node, text) ? [] : { node, at: text.spanOf(node) },
    ),
  );
}

export const placeholderUndeclared: Rule<'placeholder-undeclared'> = {
  code: 'placeholder-undeclared',
  severity: 'warning',
  summary: '`{{name}}` is not declared, so it stays as text. In prose it is an error if a program renders the agent.',
  canBeAllowed: true,
  reason:
    'It has the shape of a placeholder, but nothing will fill it. A code span counts too if it is only ' +
    '`{{UPPER_NAME}}`, alone or in a path. A line that speaks of syntax, variables or templates does not count in a project that declares no names.',
  bad: [{ text: 'Greet {{customer}} by name.\n' }, { text: 'Save to `{{PLANS_DIR}}/plan.md`.\n' }],
  good: [
    { text: 'Greet {{customer}} by name.\n', project: 'placeholders: { customer: {} }' },
    { text: 'Write `Hello {{NAME}}` there.\n' },
    { text: 'Their syntax for a secret is `{{SECRET_URI}}`.\n' },
  ],
  checkAgent(agent, project, report) {
    const { advice } = project.manifest;
    // Inside another engine's block it is that engine's, and the block has its own error.
    const blocks = new Set(agent.foreign.filter(({ kind }) => kind === 'block').map(({ at }) => at.source));
    const inProse = agent.unfilled.filter(({ kind, at }) => kind === 'undeclared' && !blocks.has(at.source));
    const isForProgram = isRenderedLater(agent.agent, project.manifest);
    for (const { node, at } of [...inProse, ...undeclaredInCode(agent, project)]) {
      report({
        severity: isForProgram && !node.isInCode ? 'error' : 'warning',
        at,
        message: `\`${textOf(node)}\` looks like a placeholder, but it is not declared, so it stays as text`,
        help: `${advice.declare}, or list ${node.name} under ${advice.literalKey}`,
      });
    }
  },
};
