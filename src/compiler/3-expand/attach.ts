import { toData } from '../../base/yaml/tree.js';
import type { CountTokens } from '../../runtime/estimate-tokens.js';
import { schemaTree } from '../1-parse/tools/input-schema.js';
import { mayHoldPlaceholder, SettingsFiller } from '../2-link/fill-settings.js';
import type { Attachment, Declared } from '../model/agent.js';
import { all, describeCase, not, whenOf } from '../model/conditions.js';
import { branchingText } from '../model/logic.js';
import type { Reference } from '../model/manifest.js';
import type { Expander } from './expand.js';
import { whenFilled } from './trim-branches.js';

function filledSchema({ schema, schemaSource: source }: Declared, expander: Expander): Declared['schema'] {
  const { agent, manifest, notes, report } = expander;
  const tree = source && mayHoldPlaceholder(source.text) && schemaTree(source);
  if (!tree) return schema;
  const filler = new SettingsFiller(agent, manifest, report, false);
  const filled = toData(filler.node(tree, 'nested'));
  notes.unfilled.push(...filler.unfilled);
  return filled as Declared['schema'];
}

/** An agent's tools, reminders or templates, each with its text. */
export function attach(
  references: readonly Reference[],
  declarations: ReadonlyMap<string, Declared>,
  expander: Expander,
  count: CountTokens,
): Attachment[] {
  const { conditions, notes, report } = expander;
  return [...new Set(references.map(({ name }) => name.value))].flatMap((name) => {
    const declared = declarations.get(name);
    if (!declared) return [];
    const { content, ref, schemaSource } = declared;
    const when = all([conditions.ofReference(references, name), whenOf(conditions.clauses(content.requirements))]);
    if (when === false) return [];
    const schema = filledSchema(declared, expander);
    const { segments, openFence } = expander.expandWhole(content, ref);
    if (openFence && !content.isSnippet) notes.openFences.push({ at: openFence });
    const text = branchingText(
      segments,
      conditions.space.defaults,
      content.isSnippet ? content.hasTags : !content.isJinja,
    );
    const isEmpty = text.template ? not(whenFilled(segments, conditions.space)) : !text.text;
    const emptyCase = schema && conditions.space.satisfy(isEmpty === true || all([when, isEmpty]));
    if (emptyCase) {
      const message = `the tool \`${name}\` has an empty description${describeCase(emptyCase)}`;
      report({ code: 'tool-invalid', at: declared.at, message, help: `say in ${ref.path} what it does` });
    }
    const tokens = count(text.text) + (schemaSource ? count(JSON.stringify(schema)) : 0);
    return [{ ...text, name, declared: schema ? { ...declared, schema } : declared, when, tokens }];
  });
}
