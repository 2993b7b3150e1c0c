import { MOST_PER_CODE_AND_FILE } from '../../base/problem-list.js';
import { type Span, textOf } from '../../base/source-file.js';
import { nearest } from '../../base/suggest.js';
import { listOf } from '../../base/wording.js';
import { TOOL_LIST, variableFor } from '../2-link/conditions.js';
import { needsEscape, recognize } from '../2-link/recognize.js';
import { isLiveExpression, recognizeForeign } from '../2-link/recognize-foreign.js';
import { spaceAfter, spaceBefore } from '../language/lex.js';
import { fieldNamesOf, kindOf } from '../language/types.js';
import type { Segment } from '../model/segments.js';
import { spell } from '../model/spellings.js';
import type { ForeignNode, PlaceholderNode } from '../model/tree.js';
import { reportIn } from './logic/bind.js';
import { printed } from './logic/visit-print.js';
import type { Expanding, Walk } from './walk.js';

/** Whether double braces hold an expression on a name that this place knows, or on a slip of a loop's item. */
function isLive(node: ForeignNode, { expanding, scope }: Walk): boolean {
  const { manifest, vocabulary } = expanding;
  const isLocal = (name: string): boolean =>
    scope.names.has(name) || (!node.isInCode && nearest(name, scope.names.keys()) !== undefined);
  const isKnown = (name: string): boolean =>
    isLocal(name) ||
    (!manifest.literal.has(name) &&
      (vocabulary.known.has(name) ||
        (name === TOOL_LIST && !node.isInCode && expanding.agent.references.some(({ kind }) => kind === 'tool'))));
  return !manifest.literal.has(textOf(node)) && isLiveExpression(node, isKnown);
}

/** `{{-` and `-}}` strip the white space beside them. */
function print(node: ForeignNode, walk: Walk): void {
  const { text } = node.source;
  const start = text[node.start + 2] === '-' ? spaceBefore(text, node.start, walk.writer.copied) : node.start;
  const end = text[node.end - 3] === '-' ? spaceAfter(text, node.end, text.length) : node.end;
  walk.writer.replace({ start, end }, node.expr ? printed(node.expr, node, walk) : []);
}

/** Double braces that are no placeholder. Unless they run or are plainly text, they need a backslash or are reported. */
export function visitForeign(node: ForeignNode, walk: Walk): void {
  const { expanding, fragment, writer, scope } = walk;
  const { manifest, vocabulary, notes } = expanding;
  const text = textOf(node);
  const [word = ''] = /[A-Za-z_]\w*/.exec(text) ?? [];
  const runs = isLive(node, walk);
  const reading = recognizeForeign(node, vocabulary);
  // It starts like an expression, so the parser's message is of more use than that it would stay text.
  const isFaulty =
    /^\{\{-?\s*\w+\s*[.|[(]/.test(text) && (scope.names.has(word) || (!node.isInCode && reading.name === word));
  if (!runs && !isFaulty && reading.kind === 'text') return;
  if (node.isEscaped) writer.dropBackslashBefore(node);
  else if (runs) print(node, walk);
  else if (manifest.literal.has(text) || manifest.literal.has(word)) return;
  else if (isFaulty && node.problem) {
    reportIn(walk)(node.problem);
    writer.replace(node, []);
  } else notes.foreign.push({ ...reading, text, at: fragment.spanOf(node), node });
}

/** A list or a record that is not declared with a `type` is there to be looped over, and printing it is a slip. */
function refusesWhole({ name }: PlaceholderNode, at: Span, { expanding, scope }: Walk): boolean {
  const { agent, report } = expanding;
  const local = scope.names.get(name);
  const isOfShortForm = scope.loops.some(({ names, list }) => names.includes(name) && list?.list);
  const variable = variableFor(name, agent);
  if (local && kindOf(local.type) === 'map' && (local.part || isOfShortForm)) {
    report({
      code: 'tag-invalid',
      at,
      message: `\`${name}\` is a record, so name a field`,
      help: `its fields are ${listOf(fieldNamesOf(local.type))}`,
    });
  } else if (!local && (variable ? variable.items : agent.placeholders.get(name)?.list)) {
    const help = `write \`{% for item in ${name} %}\`, or \`{{ ${name} | join(", ") }}\``;
    report({ code: 'tag-invalid', at, message: `\`${name}\` is a list`, help });
  } else return false;
  return true;
}

function fill(node: PlaceholderNode, origin: Span, walk: Walk): readonly Segment[] {
  const { agent } = walk.expanding;
  const { name } = node;
  if (refusesWhole(node, origin, walk)) return [];
  const placeholder = walk.scope.names.has(name) || variableFor(name, agent) ? undefined : agent.placeholders.get(name);
  if (!placeholder) return printed({ type: 'name', name, at: node }, node, walk);
  // Whatever fills it later would not know it with `\_` or a no-break space.
  const isDamaged = /\\|[^\S \t]/.test(textOf(node));
  const text = agent.spelling || isDamaged ? spell(name, agent.spelling ?? node.spelling) : textOf(node);
  return [{ kind: 'placeholder', text, origin, name, placeholder }];
}

/** Whether one of the agent's runtimes fills it in itself. */
function isRuntimeVariable({ name, spelling }: PlaceholderNode, { agent, manifest }: Expanding): boolean {
  return (
    spelling === '${NAME}' &&
    agent.targets.some((use) => manifest.targets.get(use.name)?.runtimeVariables?.includes(name))
  );
}

export function visitPlaceholder(node: PlaceholderNode, walk: Walk): void {
  const { expanding, writer, found } = walk;
  const { manifest, vocabulary, notes } = expanding;
  if (node.spelling === '{{NAME}}' && node.isClosed && walk.scope.names.has(node.name)) {
    if (node.isEscaped) writer.dropBackslashBefore(node);
    else writer.replace(node, fill(node, walk.fragment.spanOf(node), walk));
    return;
  }
  if (manifest.literal.has(node.name) || found.unknownNames > MOST_PER_CODE_AND_FILE) return;
  // A branch for other agents may use their vars and placeholders.
  if (!walk.isLive && [...manifest.declaredVars, ...manifest.placeholderNames].some(({ value }) => value === node.name))
    return;
  const reading = recognize(node, vocabulary);
  const at = walk.fragment.spanOf(node);
  if (node.isEscaped && needsEscape(reading)) writer.dropBackslashBefore(node);
  else if (reading.kind === 'placeholder') writer.replace(node, fill(node, at, walk));
  else if (reading.kind !== 'text' && !(reading.kind === 'unknown' && isRuntimeVariable(node, expanding))) {
    notes.unfilled.push({ ...reading, node, at });
    found.unknownNames += Number(needsEscape(reading));
  }
}
