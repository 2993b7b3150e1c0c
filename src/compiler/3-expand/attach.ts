import { toData } from '../../base/yaml/tree.js';
import { schemaTree } from '../1-parse/tools/input-schema.js';
import { mayHoldPlaceholder, SettingsFiller } from '../2-link/fill-settings.js';
import type { Attachment, Declared } from '../model/agent.js';
import { all, describeCase, not, whenOf } from '../model/conditions.js';
import { branchingText } from '../model/logic.js';
import type { Project } from '../model/project.js';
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

/** An agent's tools, reminders, templates and messages, each with its text. */
export function attach(expander: Expander, project: Project): Attachment[] {
  const { agent, conditions, notes, report } = expander;
  const { count } = project;
  const specs = [...new Set(agent.references.map(({ spec }) => spec))];
  return specs.flatMap((spec) => {
    const { kind, name } = spec;
    const declared = project.declared(spec, spec.isOwn ? report : undefined);
    if (!declared) return [];
    const { content, ref, schemaSource } = declared;
    const when = all([conditions.ofReference(spec), whenOf(conditions.clauses(content.requirements))]);
    if (when === false) return [];
    const schema = filledSchema(declared, expander);
    const { segments, openFence, branches } = expander.expandWhole(content, ref);
    // The model goes on from the end of a prefill.
    const isPrefill = kind === 'message' && name === 'assistant' && spec === specs.at(-1);
    if (openFence && !content.isSnippet && !isPrefill) notes.openFences.push({ at: openFence });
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
    return [{ ...text, kind, name, declared: schema ? { ...declared, schema } : declared, when, branches, tokens }];
  });
}
