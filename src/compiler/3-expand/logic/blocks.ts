import type { Range } from '../../../base/source-file.js';
import type { When } from '../../model/conditions.js';
import type { Segment, TagSegment } from '../../model/segments.js';
import type { TreeNode } from '../../model/tree.js';
import type { Walk } from '../walk.js';

/** The segments of one branch, or of one pass through a loop. */
export function bodyOf(range: Range, nodes: readonly TreeNode[], walk: Walk): readonly Segment[] {
  const writer = walk.writer.startAt(range.start);
  walk.expanding.visit(nodes, { ...walk, writer });
  return writer.finish(range.end);
}

export function tagSegment(role: TagSegment['role'], when: When, range: Range, { fragment }: Walk): TagSegment {
  return {
    kind: 'tag',
    role,
    when,
    text: fragment.source.text.slice(range.start, range.end),
    origin: fragment.spanOf(range),
  };
}
