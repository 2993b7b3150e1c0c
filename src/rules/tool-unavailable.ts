import type { Span } from '../base/source-file.js';
import { valuesInTarget } from '../compiler/index.js';
import {
  all,
  allSegmentsOf,
  type BranchingText,
  type BuiltAgent,
  describeCase,
  type Finding,
  flagsIn,
  type Manifest,
  NO_TARGET,
  not,
  ofKind,
  type Rule,
  SourceMap,
  TARGET,
  textsOf,
  type When,
  withConditions,
} from '../compiler/model.js';
import { targetsOf } from './shared/target-settings.js';
import { mentionsIn } from './shared/tool-mentions.js';

interface Use {
  readonly name: string;
  readonly at: Span;
  /** When the name is in the text. */
  readonly when: When;
}

function usesIn(texts: readonly (BranchingText & { readonly when: When })[], names: readonly string[]): Use[] {
  return (names.length ? texts : []).flatMap((text) => {
    const whole = (text.template ?? text).text;
    if (!names.some((name) => whole.includes(name))) return [];
    // Without its tags, a line starts and a sentence reads as the model will see it.
    const parts = withConditions(allSegmentsOf(text)).filter(({ segment }) => segment.kind !== 'tag');
    const segments = parts.map(({ segment }) => segment);
    const map = new SourceMap(segments);
    return mentionsIn(segments.map((segment) => segment.text).join(''), names).flatMap((mention) => {
      const at = map.originOf(mention);
      return at
        ? { name: mention.name, at, when: all([text.when, parts[map.indexAt(mention.start)]?.when ?? true]) }
        : [];
    });
  });
}

/** The outputs that go with the manifest's tools. A runtime brings its own instead. */
function targetsWithTools({ agent }: BuiltAgent, manifest: Manifest): string[] {
  const later = targetsOf(agent, manifest).flatMap(({ name, target }) => (target.isRenderedLater ? name : []));
  return later.length || (agent.targets.length && !ofKind('tool', agent.references).length) ? later : [NO_TARGET];
}

function missingDeclaredTools(built: BuiltAgent, manifest: Manifest): Finding[] {
  const { attachments, space } = built;
  const [declared, tools] = [ofKind('tool', manifest.texts), ofKind('tool', attachments)];
  const targets = declared.length ? targetsWithTools(built, manifest) : [];
  if (!targets.length) return [];
  const whenHas = (tool: string): When => tools.find(({ name }) => name === tool)?.when ?? false;
  const doubtful = declared.map(({ name }) => name).filter((name) => whenHas(name) !== true);
  return usesIn(textsOf(built), doubtful).flatMap(({ name, at, when }) => {
    const fails = all([when, not(whenHas(name))]);
    const values = space.satisfy(all([fails, { flag: TARGET, in: targets }]));
    if (!values) return [];
    const shown = whenHas(name) === false ? [] : [...values].filter(([flag]) => flagsIn(fails).includes(flag));
    return {
      at,
      message: `the text names the tool \`${name}\`, which the agent lacks${describeCase(new Map(shown))}`,
      help: `put the sentence inside \`{% if "${name}" in tools %}\`, or give the agent the tool`,
    };
  });
}

function missingRuntimeTools(built: BuiltAgent, manifest: Manifest): Finding[] {
  return targetsOf(built.agent, manifest).flatMap((used) => {
    const missing = new Map(used.target.facts?.missingTools?.(used.options).map(({ value, at }) => [value, at]));
    return usesIn(built.fragments, [...missing.keys()])
      .filter(({ when }) => built.space.holds(when, valuesInTarget(used, built)))
      .map(({ name, at }) => ({
        at,
        message: `the text names the tool \`${name}\`, which the agent lacks in ${used.name}`,
        related: [{ at: missing.get(name) ?? at, message: 'this setting leaves it out' }],
        help: 'allow the tool, or reword the sentence',
      }));
  });
}

const WITH_GREP = {
  project: 'flags:\n  can_search: { default: true, runtime: true }\ntools: { grep: grep.md }',
  agent: 'tools: [{ name: grep, when: can_search }]',
  files: { 'sources/grep.md': 'Searches files.\n' },
};

export const toolUnavailable: Rule<'tool-unavailable'> = {
  code: 'tool-unavailable',
  severity: 'warning',
  summary: "In some case, one of an agent's texts names a tool that the agent lacks.",
  reason:
    "The model tries the tool and fails, or makes up its result. The names are the manifest's `tools`, and a " +
    'runtime\'s own where the target\'s settings restrict them. A name counts in a code span, as "the X tool", or ' +
    'bare if it has `_`. It does not count in a code block, or in an English sentence that forbids the tool or says ' +
    '"if available".',
  bad: [
    { ...WITH_GREP, text: 'Search with `grep`.\n' },
    {
      text: 'Run the tests with the Bash tool.\n',
      agent: 'description: Reviews\ntargets:\n  claude-code: { tools: [Read] }',
    },
  ],
  good: [
    { ...WITH_GREP, text: 'Read the code.{% if "grep" in tools %} Search with `grep`.{% endif %}\n' },
    { text: 'Never use `Bash`.\n', agent: 'description: Reviews\ntargets:\n  claude-code: { tools: [Read] }' },
  ],
  checkAgent(built, { manifest }, report) {
    [...missingDeclaredTools(built, manifest), ...missingRuntimeTools(built, manifest)].forEach(report);
  },
};
