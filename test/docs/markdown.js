import remarkParse from 'remark-parse';
import { unified } from 'unified';

export const remark = unified().use(remarkParse);

/** A node and all that is inside it. */
export const nodesOf = (node) => [node, ...(node.children ?? []).flatMap(nodesOf)];
