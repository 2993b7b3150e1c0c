import type { Report } from '../../base/diagnostic.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';
import type { Conditions } from '../2-link/conditions.js';
import type { Attachment, Declared } from '../model/agent.js';
import { all, whenOf } from '../model/conditions.js';
import type { Reference } from '../model/manifest.js';
import { mappedText, type Segment, trimBlankLines } from '../model/segments.js';
import type { Expander } from './expand.js';

interface Context {
  readonly conditions: Conditions;
  readonly expander: Expander;
  readonly count: CountTokens;
  readonly report: Report;
}

function expandDeclared({ content, ref }: Declared, { expander }: Context): readonly Segment[] {
  const { segments, openFence } = expander.expand(content, [{ ref }]);
  if (content.isSnippet) return segments;
  if (openFence) expander.notes.openFences.push({ at: openFence });
  return trimBlankLines(segments);
}

export function attach(
  references: readonly Reference[],
  declarations: ReadonlyMap<string, Declared>,
  context: Context,
): Attachment[] {
  const { conditions, count, report } = context;
  return [...new Set(references.map(({ name }) => name.value))].flatMap((name) => {
    const declared = declarations.get(name);
    if (!declared) return [];
    const own = conditions.clauses(declared.content.requirements);
    const when = all([conditions.ofReference(references, name), whenOf(own)]);
    if (when === false) return [];
    const mapped = mappedText(expandDeclared(declared, context));
    if (!mapped.text && declared.schema) {
      const message = `the tool \`${name}\` has an empty description`;
      report({ code: 'tool-invalid', at: declared.at, message, help: `say in ${declared.ref.path} what it does` });
    }
    const tokens = count(mapped.text) + (declared.schemaFile ? count(JSON.stringify(declared.schema)) : 0);
    return [{ ...mapped, name, declared, when, tokens }];
  });
}
