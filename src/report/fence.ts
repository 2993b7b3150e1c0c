import remarkStringify from 'remark-stringify';
import { unified } from 'unified';

/** A code block whose fence is longer than any in `content`. */
export function fenced(content: string, language: string): string {
  return unified()
    .use(remarkStringify)
    .stringify({ type: 'root', children: [{ type: 'code', lang: language, value: content }] });
}
