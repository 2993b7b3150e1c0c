import { textOf } from '../../base/source-file.js';
import type { Advice, Unfilled } from '../../compiler/model.js';

export function howToKeepAsText({ node }: Unfilled, { literalKey }: Advice): string {
  const backslash = node.startsWord ? `write \`\\${textOf(node)}\` or ` : '';
  return `if it is plain text, ${backslash}list ${node.name} under ${literalKey}`;
}
