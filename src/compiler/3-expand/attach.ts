import type { Report } from '../../base/diagnostic.js';
import { type Conditions, whenOf } from '../2-link/conditions.js';
import type { Declared } from '../2-link/declarations.js';
import { all, type When } from '../model/conditions.js';
import type { Reference } from '../model/manifest.js';
import { type Segment, trimBlankLines } from '../model/segments.js';
import type { CountTokens } from '../tokens/tokenizer.js';
import { type Expander, unclosedFence } from './expand.js';
import { type MappedText, mappedText } from './fragments.js';
import { expandSnippet } from './snippet.js';

/** A tool or a reminder that an agent can have, in the cases where `when` holds. */
export interface Attachment extends MappedText {
  readonly name: string;
  readonly declared: Declared;
  readonly when: When;
  /** Of the text and, for a tool, its schema as compact JSON. */
  readonly tokens: number;
}

interface Context {
  readonly conditions: Conditions;
  readonly expander: Expander;
  readonly count: CountTokens;
  readonly report: Report;
}

function expandDeclared(declared: Declared, { expander, report }: Context): Segment[] {
  if ('locate' in declared.content) return expandSnippet(declared.content, expander, report);
  const { segments, openFence } = expander.expand(declared.content, [declared]);
  if (openFence) report(unclosedFence(openFence));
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
    const own = 'locate' in declared.content ? [] : conditions.clauses(declared.content.requirements);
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
