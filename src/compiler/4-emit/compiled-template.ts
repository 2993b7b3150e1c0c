import type { Condition, Template, TemplateNode } from '../../runtime/format.js';
import type { When } from '../model/conditions.js';
import { type Branch, blocksIn } from '../model/logic.js';
import { joinSegments, type Segment } from '../model/segments.js';
import { ABSENT, subjectOf } from '../model/subjects.js';
import type { DataOrigins, ValueOrigin } from './json.js';
/** A condition as prompt.json spells it. */
export function conditionOf(when: Exclude<When, boolean>): Condition {
  if ('all' in when) return { all: when.all.map(conditionOf) };
  if ('any' in when) return { any: when.any.map(conditionOf) };
  if ('not' in when) return { not: conditionOf(when.not) };
  const subject = subjectOf(when.flag);
  if ('flag' in subject) return when;
  if ('list' in subject || 'loop' in subject) return subject;
  return { ...subject, in: when.in.map((value) => (value === ABSENT ? null : String(value))) };
}

function logicNodes([branch, ...others]: readonly Branch[], origins: DataOrigins): Template {
  if (!branch) return [];
  const { when, loop } = branch.tag;
  const text = templateOf(branch.body, origins);
  if (loop) return [{ for: loop.item, in: loop.list.name, text }];
  if (typeof when === 'boolean') return text;
  return [{ when: conditionOf(when), text, ...(others.length > 0 && { else: logicNodes(others, origins) }) }];
}

/** A text as the runtime takes it. It fills in `origins`. */
export function templateOf(segments: readonly Segment[], origins: DataOrigins): Template {
  const template: TemplateNode[] = [];
  const sources: Record<number, ValueOrigin | undefined> = {};
  let run: Segment[] = [];
  const add = (nodes: Template, origin?: ValueOrigin): void => {
    if (run.length) sources[template.push(joinSegments(run)) - 1] = { segments: run };
    run = [];
    for (const node of nodes) sources[template.push(node) - 1] = origin;
  };
  for (const each of blocksIn(segments)) {
    if ('branches' in each) add(logicNodes(each.branches, origins), each.branches[0]?.tag.origin);
    else if (each.kind === 'item') add([{ item: each.name, field: each.field }], each.origin);
    else if (each.kind === 'placeholder') {
      const { name } = each.placeholder;
      add([origins.add({ placeholder: name }, { placeholder: { segments: [{ ...each, text: name }] } })], each.origin);
    } else if (each.text) run.push(each);
  }
  add([]);
  return origins.add(template, sources);
}
