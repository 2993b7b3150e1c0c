import type { Report } from '../../source/diagnostic.js';
import { all, type When } from '../conditions/logic.js';
import { type Conditions, whenOf } from '../conditions/resolve.js';
import { type Expander, unclosedFence } from '../fold/expand.js';
import { type Passage, passageOf } from '../fold/parts.js';
import { type Segment, trimBlankLines } from '../fold/segments.js';
import { expandSnippet } from '../fold/snippet.js';
import type { Reference } from '../manifest/model.js';
import type { CountTokens } from '../tokens/tokenizer.js';
import type { Declared } from './declared.js';

/** A tool or a reminder that an agent can have, in the cases where `when` holds. */
export interface Attachment extends Passage {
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
    const passage = passageOf(expandDeclared(declared, context));
    if (!passage.text && declared.schema) {
      const message = `the tool \`${name}\` has an empty description`;
      report({ code: 'tool-invalid', at: declared.at, message, help: `say in ${declared.ref.path} what it does` });
    }
    const tokens = count(passage.text) + (declared.schemaFile ? count(JSON.stringify(declared.schema)) : 0);
    return [{ ...passage, name, declared, when, tokens }];
  });
}
