import type { PluggableList } from 'unified';
import { VFile } from 'vfile';
import type { Problem } from '../../base/diagnostic.js';
import { offsetAfterLines, type SourceFile } from '../../base/source-file.js';
import { messageOf } from '../../base/wording.js';
import type { Compilation } from '../../compiler/index.js';
import { markdownParser, treeOf } from '../../compiler/syntax.js';

type Message = VFile['messages'][number];

function offsetOf({ text }: SourceFile, { line, column }: { readonly line: number; readonly column: number }): number {
  const start = offsetAfterLines(text, line - 1);
  return Math.min(text.length, start + column - 1);
}

function problemOf({ place, reason, ruleId, source: plugin, fatal }: Message, source: SourceFile): Problem {
  const [from, to] = place && 'start' in place ? [place.start, place.end] : [place, place];
  const rule = [plugin, ruleId].filter(Boolean).join(':');
  return {
    code: 'plugin-message',
    severity: fatal ? 'error' : 'warning',
    at: from && to ? { source, start: offsetOf(source, from), end: offsetOf(source, to) } : source.path,
    message: rule ? `${reason} (${rule})` : reason,
  };
}

/** Each run gets a tree of its own, which is then thrown away. */
export async function runRemarkPlugins(
  plugins: PluggableList,
  { files, agents, problems }: Compilation,
): Promise<void> {
  const processor = markdownParser().use(plugins);
  for (const { fragment } of files) {
    const { source } = fragment;
    const file = new VFile({ path: source.path, value: source.text });
    const raised: Problem[] = [];
    try {
      await processor.run(treeOf(fragment, processor), file);
    } catch (error) {
      const message = `a remark plugin failed: ${messageOf(error)}`;
      if (!file.messages.some((known) => known === error))
        raised.push({ code: 'plugin-message', severity: 'error', at: source.path, message });
    }
    const users = agents.filter(({ texts }) => texts.has(fragment));
    for (const report of users.length ? users.map(({ name }) => problems.reportFor(name)) : [problems.report]) {
      for (const problem of [...file.messages.map((message) => problemOf(message, source)), ...raised]) report(problem);
    }
  }
}
