import type { Template, TemplateNode } from '../../runtime/format.js';
import { exprOf } from '../model/conditions.js';
import { type Branch, blocksIn } from '../model/logic.js';
import { joinSegments, type Segment } from '../model/segments.js';
import type { DataOrigins, ValueOrigin } from './json.js';

export interface TemplateContext {
  /** It is filled in. */
  readonly origins: DataOrigins;
  readonly elementsAround: ReadonlyMap<Segment, readonly string[]>;
  /** Gives a node to put before a segment, and at the start of a tag's body. */
  readonly probe?: ((segment: Segment) => TemplateNode) | undefined;
}

function logicNodes([branch, ...others]: readonly Branch[], context: TemplateContext): Template {
  if (!branch) return [];
  const { when, loop } = branch.tag;
  const text = templateOf(branch.body, context, branch.tag);
  if (loop) return [{ for: loop.names, in: loop.over, of: loop.list?.maxTokens ? loop.list.name : undefined, text }];
  if (typeof when === 'boolean') return text;
  const otherwise = logicNodes(others, context);
  return [{ when: exprOf(when), text, ...(otherwise.length > 0 && { else: otherwise }) }];
}

function valueNode(segment: Segment, { origins, elementsAround }: TemplateContext): TemplateNode | undefined {
  if (segment.kind !== 'placeholder' && segment.kind !== 'expression') return undefined;
  const within = segment.isSafe ? undefined : elementsAround.get(segment);
  if (segment.kind === 'expression') {
    const { expr, of, maxTokens } = segment;
    return { print: expr, of: within || maxTokens ? of?.name : undefined, maxTokens, within };
  }
  const { name } = segment.placeholder;
  return origins.add({ placeholder: name, within }, { placeholder: { segments: [{ ...segment, text: name }] } });
}

/** A text as the runtime takes it. */
export function templateOf(segments: readonly Segment[], context: TemplateContext, under?: Segment): Template {
  const { probe } = context;
  const template: TemplateNode[] = probe && under ? [probe(under)] : [];
  const sources: Record<number, ValueOrigin | undefined> = {};
  let run: Segment[] = [];
  const add = (nodes: Template, origin?: ValueOrigin): void => {
    if (run.length) sources[template.push(joinSegments(run)) - 1] = { segments: run };
    run = [];
    for (const node of nodes) sources[template.push(node) - 1] = origin;
  };
  for (const each of blocksIn(segments)) {
    if ('branches' in each) add(logicNodes(each.branches, context), each.branches[0]?.tag.origin);
    else {
      if (probe) add([probe(each)]);
      const node = valueNode(each, context);
      if (node) add([node], each.origin);
      else if (each.text) run.push(each);
    }
  }
  add([]);
  return context.origins.add(template, sources);
}
