import { MOST_PER_CODE_AND_FILE } from '../../base/problem-list.js';
import { type Range, type Span, textOf } from '../../base/source-file.js';
import { nearest } from '../../base/suggest.js';
import { variableFor } from '../2-link/conditions.js';
import { needsEscape, recognize } from '../2-link/recognize.js';
import type { Segment } from '../model/segments.js';
import { spell } from '../model/spellings.js';
import type { FieldNode, PlaceholderNode } from '../model/tree.js';
import { type Item, unknownField } from './lists.js';
import type { Expanding, Walk } from './walk.js';

/** The node is left out, so that no rule reports it again as text. */
function invalid(node: Range, message: string, help: string, { expanding, fragment, writer }: Walk): void {
  expanding.report({ code: 'tag-invalid', at: fragment.spanOf(node), message, help });
  writer.replace(node, []);
}

function writeItem(node: PlaceholderNode | FieldNode, field: string | undefined, item: Item, walk: Walk): void {
  const at = walk.fragment.spanOf(node);
  const problem = unknownField({ value: node.name, at }, field, item);
  if (node.isEscaped) walk.writer.dropBackslashBefore(node);
  else {
    if (problem) walk.expanding.report(problem);
    walk.writer.replace(node, problem ? [] : item.write(field, at));
  }
}

/** `{{item.field}}`. Outside a loop that has such an item, it is text. */
export function visitField(node: FieldNode, walk: Walk): void {
  const { name, rest } = node;
  const item = walk.scope.get(name);
  const field = /^\.(\w+)$/.exec(rest)?.[1];
  const isKnown = item || walk.expanding.vocabulary.known.has(name);
  if (item && (field || node.isEscaped)) writeItem(node, field, item, walk);
  else if (node.isEscaped) {
    if (isKnown || !node.isInCode) walk.writer.dropBackslashBefore(node);
  } else if (item || (isKnown && !node.isInCode && rest.startsWith('|'))) {
    const help = 'work the value out in your program, or give it a `default` in the manifest';
    invalid(
      node,
      rest.includes('|') ? 'there are no filters' : 'only a value or one of its fields can be written',
      help,
      walk,
    );
  } else if (walk.scope.size && !node.isInCode && field) {
    const meant = nearest(name, walk.scope.keys());
    if (name === 'loop')
      invalid(
        node,
        `\`loop.${field}\` cannot be written`,
        'a loop has only the tests `loop.first` and `loop.last`; Markdown numbers a list whose items all start with `1.`',
        walk,
      );
    else if (meant) invalid(node, `no loop here has the item \`${name}\``, `did you mean \`${meant}\`?`, walk);
  }
}

function fill(node: PlaceholderNode, origin: Span, walk: Walk): Segment[] {
  const { agent, manifest } = walk.expanding;
  const { name } = node;
  const variable = variableFor(name, agent, manifest);
  const placeholder = manifest.placeholders.get(name);
  if (variable ? variable.items : placeholder?.list) {
    invalid(origin, `\`${name}\` is a list`, `write \`{% for item in ${name} %}\``, walk);
    return [];
  }
  if (variable) return [{ kind: 'var', text: variable.value, origin, name, definedAt: variable.at }];
  const text = agent.spelling ? spell(name, agent.spelling) : textOf(node);
  return placeholder ? [{ kind: 'placeholder', text, origin, name, placeholder }] : [];
}

/** Whether one of the agent's runtimes fills it in itself. */
function isRuntimeVariable({ name, spelling }: PlaceholderNode, { agent, manifest }: Expanding): boolean {
  return (
    spelling === '${NAME}' &&
    agent.targets.some((use) => manifest.targets.get(use.name)?.runtimeVariables?.includes(name))
  );
}

/** fixed-text.ts decides the cases that need no agent in the same way. */
export function visitPlaceholder(node: PlaceholderNode, walk: Walk): void {
  const { expanding, writer, found } = walk;
  const { manifest, vocabulary, notes } = expanding;
  const item = node.spelling === '{{NAME}}' && node.isClosed ? walk.scope.get(node.name) : undefined;
  if (item) {
    writeItem(node, undefined, item, walk);
    return;
  }
  if (manifest.literal.has(node.name) || found.unknownNames > MOST_PER_CODE_AND_FILE) return;
  // A branch for other agents may use their vars.
  if (!walk.isLive && manifest.declaredVars.some(({ value }) => value === node.name)) return;
  const reading = recognize(node, vocabulary);
  const at = walk.fragment.spanOf(node);
  if (node.isEscaped && needsEscape(reading)) writer.dropBackslashBefore(node);
  else if (reading.kind === 'placeholder') writer.replace(node, fill(node, at, walk));
  else if (reading.kind !== 'text' && !(reading.kind === 'unknown' && isRuntimeVariable(node, expanding))) {
    notes.unfilled.push({ ...reading, node, at });
    found.unknownNames += Number(needsEscape(reading));
  }
}
