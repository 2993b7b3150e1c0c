// An agent's `source` holds the settings of its first target as frontmatter. Here they become that target's options.
import { ignoreProblems, type Report } from '../../base/diagnostic.js';
import { isGlob } from '../../base/files/glob.js';
import { lineAt } from '../../base/source-file.js';
import { Field } from '../../base/yaml/field.js';
import type { YamlPair, YamlScalar } from '../../base/yaml/tree.js';
import { validate } from '../../base/yaml/validate.js';
import { readRuntimeFrontmatter } from '../1-parse/fragment/runtime-frontmatter.js';
import { type CompileRun, trackedFiles } from '../1-parse/inputs.js';
import type { Fragment } from '../model/fragment.js';
import type { AgentSpec, Manifest } from '../model/manifest.js';
import type { Layout, PlacedTarget } from '../model/output.js';
import { Sources } from './sources.js';

/** These options steer promptc, so they stay in the manifest, and a runtime's key of the same name is something else. */
const STEERING = ['path', 'dynamic', 'managed', 'maxBytes', 'banner', 'files', 'rebaseLinks'];
const GLOB_KEYS = ['globs', 'applyTo', 'paths'];
const FREE_FORM = ['extra', 'verbatim', 'frontmatter'];

/** A map whose entries were written in two files. */
class MergedField extends Field {
  readonly #others: readonly Field[];

  constructor(others: readonly Field[], ...own: ConstructorParameters<typeof Field>) {
    super(...own);
    this.#others = others;
  }

  override get entries(): Field[] {
    return [...this.#others, ...super.entries];
  }

  override get(key: string): Field | undefined {
    return super.get(key) ?? this.#others.find((other) => other.key === key && !other.isNull);
  }
}

/** A wrong value is only a warning, since it is written as typed and most runtimes pass over it. */
function optionsOf({ name, target, options }: PlacedTarget, { data, source }: Fragment, report: Report): Field {
  const { start, end } = lineAt(source, 0);
  const keyNamed = (text: string): YamlScalar => ({ kind: 'scalar', value: text, text, start, end });
  const known: YamlPair[] = [];
  const extra: YamlPair[] = [];
  for (const pair of data?.node.kind === 'map' ? data.node.pairs : []) {
    const key = pair.key.text;
    const isOption = Object.hasOwn(target.options, key) && !STEERING.includes(key) && !FREE_FORM.includes(key);
    const option = isOption ? target.options[key] : undefined;
    const isNull = pair.value.kind === 'scalar' && pair.value.value === null;
    const problems = option && !isNull ? validate(pair.value, option.schema).problems : [];
    if (!problems.length) (option ? known : extra).push(pair);
    for (const problem of problems) {
      const at = { source, start: problem.start, end: problem.end };
      const message = `${name} may not accept this \`${key}\`: ${problem.message}`;
      const help = problem.help ?? 'write the value in the expected form, or remove it';
      report({ code: 'target-invalid', severity: 'warning', at, message, help });
    }
  }
  if (extra.length && target.options.extra)
    known.push({ key: keyNamed('extra'), value: { kind: 'map', pairs: extra, start, end } });
  const steering = options.entries.filter(({ key }) => STEERING.includes(key));
  return new MergedField(steering, { kind: 'map', pairs: known, start, end }, source, keyNamed(name));
}

function isMarkdown({ target }: PlacedTarget): boolean {
  return !target.isRenderedLater && /\.mdc?$/.test(target.defaultPath('a'));
}

function reportManifestSettings({ options }: PlacedTarget, { source }: Fragment, report: Report): void {
  for (const { key, keyAt } of options.entries.filter((option) => !STEERING.includes(option.key))) {
    report({
      code: 'target-invalid',
      at: keyAt,
      message: `\`${key}\` would not be written, since this target takes its settings from the agent's \`source\``,
      help: `put it in the frontmatter of ${source.path}`,
    });
  }
}

/** The agent and its layout with what its `source` says. The linker reports a file that cannot be read. */
export function withSourceSettings(
  agent: AgentSpec,
  layout: Layout,
  manifest: Manifest,
  run: CompileRun,
  report: Report,
): { readonly agent: AgentSpec; readonly layout: Layout } {
  if (!agent.source) return { agent, layout };
  const { path } = agent.source;
  const sources = new Sources(run, manifest);
  const ref = sources.file(path, ignoreProblems);
  const fragment = ref && sources.fragment(ref, path.at, ignoreProblems);
  if (!ref && isGlob(path.value))
    report({ code: 'manifest-invalid', at: path.at, message: '`source` is one file', help: 'name it outright' });
  if (!ref || !fragment) return { agent, layout };

  const written = fragment.data?.get('description');
  const globs = GLOB_KEYS.map((key) => fragment.data?.get(key)).find(Boolean);
  const described = { ...agent, description: agent.description ?? written?.located, globs: agent.globs ?? globs };
  const [first, ...others] = layout.targets;
  if (!first || first.name !== agent.targets[0]?.name || !isMarkdown(first)) return { agent: described, layout };

  reportManifestSettings(first, fragment, report);
  if (first.target.options.description)
    readRuntimeFrontmatter(fragment.source, run.ask).settingsProblems.forEach(report);
  const options = optionsOf(first, fragment, report);
  const bytes = trackedFiles(run).read(ref.realPath) ?? new Uint8Array();
  const frame = {
    fragment,
    hasBom: bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf,
    hasCrlf: bytes[bytes.indexOf(0x0a) - 1] === 0x0d,
  };
  return {
    agent: { ...described, targets: [{ name: first.name, options }, ...agent.targets.slice(1)] },
    layout: { ...layout, targets: [{ ...first, options, frame }, ...others] },
  };
}
