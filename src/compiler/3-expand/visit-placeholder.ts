import { MOST_PER_CODE_AND_FILE } from '../../base/problem-list.js';
import { type Range, type Span, textOf } from '../../base/source-file.js';
import { nearest } from '../../base/suggest.js';
import { variableFor } from '../2-link/conditions.js';
import { needsEscape, recognize } from '../2-link/recognize.js';
import { recognizeForeign } from '../2-link/recognize-foreign.js';
import { onlyWhen } from '../model/logic.js';
import type { Flag } from '../model/manifest.js';
import { generated, type Segment } from '../model/segments.js';
import { spell } from '../model/spellings.js';
import type { FieldNode, ForeignNode, PlaceholderNode } from '../model/tree.js';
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

/** Double braces that nothing runs. Unless they are plainly text, they need a backslash or are reported. */
export function visitForeign(node: ForeignNode | FieldNode, { expanding, fragment, writer }: Walk): void {
  const { manifest, vocabulary, notes } = expanding;
  const text = textOf(node);
  const [word = ''] = /[A-Za-z_]\w*/.exec(text) ?? [];
  const reading = recognizeForeign(node, vocabulary);
  if (reading.kind === 'text') return;
  if (node.isEscaped) writer.dropBackslashBefore(node);
  else if (!manifest.literal.has(text) && !manifest.literal.has(word))
    notes.foreign.push({ ...reading, text, at: fragment.spanOf(node), node });
}

/** `{{item.field}}`. Outside a loop that has such an item, nothing runs it. */
export function visitField(node: FieldNode, walk: Walk): void {
  const { name, rest, isInCode, isEscaped } = node;
  const item = walk.scope.get(name);
  const field = /^\.(\w+)$/.exec(rest)?.[1];
  const isInLoop = walk.scope.size > 0 && field !== undefined && !isInCode && !isEscaped;
  const meant = isInLoop ? nearest(name, walk.scope.keys()) : undefined;
  if (item && (field || isEscaped)) writeItem(node, field, item, walk);
  else if (item || (!isEscaped && !isInCode && rest.startsWith('|') && walk.expanding.vocabulary.known.has(name))) {
    const message = rest.includes('|') ? 'there are no filters' : 'only a value or one of its fields can be written';
    invalid(node, message, 'work the value out in your program, or give it a `default` in the manifest', walk);
  } else if (isInLoop && name === 'loop') {
    const help =
      'a loop has only the tests `loop.first` and `loop.last`; Markdown numbers a list whose items all start with `1.`';
    invalid(node, `\`loop.${field}\` cannot be written`, help, walk);
  } else if (meant) invalid(node, `no loop here has the item \`${name}\``, `did you mean \`${meant}\`?`, walk);
  else visitForeign(node, walk);
}

/** A run-time flag prints through one branch for each of its values, so that checks and budgets see each. */
function printFlag(name: string, flag: Flag, origin: Span, walk: Walk): Segment[] {
  const values = flag.isRuntime ? (flag.values ?? []) : [flag.default];
  const pattern = flag.isRuntime && values.find((value) => /[*?]/.test(String(value)));
  if (pattern) {
    const message = `the flag \`${name}\` cannot be printed, since \`${pattern}\` stands for many values`;
    walk.expanding.report({ code: 'tag-invalid', at: origin, message, help: 'print a placeholder of another name' });
  }
  const { conditions } = walk.expanding;
  return values.flatMap((value) =>
    onlyWhen(conditions.flagIsIn(name, [value]), [generated(String(value), origin)], origin),
  );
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
  const flag = agent.flags.get(name);
  if (flag) return printFlag(name, flag, origin, walk);
  // Whatever fills it later would not know it with `\_` or a no-break space.
  const isDamaged = /\\|[^\S \t]/.test(textOf(node));
  const text = agent.spelling || isDamaged ? spell(name, agent.spelling ?? node.spelling) : textOf(node);
  return placeholder ? [{ kind: 'placeholder', text, origin, name, placeholder }] : [];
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
