// An agent's `source` holds the settings of one target as frontmatter. Here they become that target's options, and
// what they mean is carried over to the other targets.
import { ignoreProblems, type Report } from '../../base/diagnostic.js';
import { isGlob } from '../../base/files/glob.js';
import { lineAt } from '../../base/source-file.js';
import { Field, fieldOf } from '../../base/yaml/field.js';
import type { YamlPair, YamlScalar } from '../../base/yaml/tree.js';
import { validate } from '../../base/yaml/validate.js';
import { readRuntimeFrontmatter } from '../1-parse/fragment/runtime-frontmatter.js';
import { type CompileRun, trackedFiles } from '../1-parse/inputs.js';
import type { Layout, PlacedTarget } from '../model/built-agent.js';
import type { Fragment, SourceRef } from '../model/fragment.js';
import type { AgentSpec, Manifest } from '../model/manifest.js';
import { Sources } from './sources.js';

/** These options steer promptc, so they stay in the manifest, and a runtime's key of the same name is something else. */
const STEERING = ['path', 'dynamic', 'managed', 'maxBytes', 'banner', 'files', 'rebaseLinks'];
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

interface SourceFragment {
  readonly ref: SourceRef;
  readonly fragment: Fragment;
}

/** The linker reports a file that cannot be read. */
function readSource(agent: AgentSpec, sources: Sources, report: Report): SourceFragment | undefined {
  if (!agent.source) return undefined;
  const { path } = agent.source;
  const ref = agent.entries[0]?.ref ?? sources.file(path, ignoreProblems);
  const fragment = ref && sources.fragment(ref, path.at, ignoreProblems);
  if (!ref && isGlob(path.value))
    report({ code: 'manifest-invalid', at: path.at, message: '`source` is one file', help: 'name it outright' });
  return ref && fragment && { ref, fragment };
}

function reportUnreadSettings(
  { source }: Fragment,
  format: string | undefined,
  manifest: Manifest,
  run: CompileRun,
  report: Report,
): void {
  if (manifest.targets.get(format ?? '')?.options.description)
    readRuntimeFrontmatter(source, run.ask).settingsProblems.forEach(report);
}

/** The target whose file is the source as it was typed. */
function framedBy(
  { ref, fragment }: SourceFragment,
  placed: PlacedTarget,
  manifest: Manifest,
  run: CompileRun,
  report: Report,
): PlacedTarget {
  reportUnreadSettings(fragment, placed.name, manifest, run, report);
  const bytes = trackedFiles(run).read(ref.realPath) ?? new Uint8Array();
  const frame = {
    fragment,
    hasBom: bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf,
    hasCrlf: bytes[bytes.indexOf(0x0a) - 1] === 0x0d,
  };
  return { ...placed, options: optionsOf(placed, fragment, report), frame };
}

/** The target that a source was written for. It is the agent's first, unless a mirrored file's place or keys tell. */
function formatOf(
  { mirror }: AgentSpec,
  { data }: Fragment,
  first: PlacedTarget | undefined,
  run: CompileRun,
): string | undefined {
  const byKeys = data && run.context.runtimes.targetOf(data);
  const own = first && !takesAnySettings(first) ? first.name : undefined;
  return mirror ? (mirror.target ?? byKeys ?? own) : (own ?? byKeys);
}

function takesAnySettings({ target }: PlacedTarget): boolean {
  return target.options.frontmatter !== undefined;
}

function withOptions(placed: PlacedTarget, added: Readonly<Record<string, unknown>> = {}): PlacedTarget {
  const { options } = placed;
  const { node } = fieldOf(added, options.keyAt);
  if (node.kind !== 'map' || options.node.kind !== 'map' || !node.pairs.length) return placed;
  const own = options.node.pairs.filter(({ key }) => options.get(key.text) || !Object.hasOwn(added, key.text));
  const pairs = [...node.pairs.filter(({ key }) => !options.get(key.text)), ...own];
  return { ...placed, options: options.withNode({ ...options.node, pairs }) };
}

/** The agent and its layout with what its `source` says, and with what each target takes over from the others. */
export function withSourceSettings(
  agent: AgentSpec,
  layout: Layout,
  manifest: Manifest,
  run: CompileRun,
  report: Report,
): { readonly agent: AgentSpec; readonly layout: Layout } {
  const file = readSource(agent, new Sources(run, manifest), report);
  const { mirror } = agent;
  const first = layout.targets.find((placed) => placed.name === agent.targets[0]?.name && isMarkdown(placed));
  const format = file && formatOf(agent, file.fragment, first, run);
  const isOwn = (placed: PlacedTarget): boolean =>
    mirror ? isMarkdown(placed) && (placed.name === format || takesAnySettings(placed)) : placed === first;
  const others = layout.targets.filter((placed) => !file || !isOwn(placed));
  const settings = file && (file.fragment.data ?? fieldOf({}, lineAt(file.fragment.source, 0)));
  const path = mirror ? undefined : first?.options.itemsOf('path')[0]?.path.value;
  const source = settings && format ? { name: format, options: settings, path } : undefined;
  const { globs, options } = run.context.runtimes.carryOver({ agent, source, targets: others }, report);

  const firstPath = mirror ? undefined : first?.fileSets[0]?.[0]?.path;
  const linksFrom = file && firstPath ? { source: file.fragment.source, path: firstPath } : undefined;
  // Frontmatter that cannot be read may hold a limit.
  if (file && mirror && others.length) reportUnreadSettings(file.fragment, format, manifest, run, report);
  for (const placed of layout.targets) if (file && isOwn(placed)) reportManifestSettings(placed, file.fragment, report);
  const targets = layout.targets.map((placed) =>
    file && isOwn(placed)
      ? framedBy(file, placed, manifest, run, mirror ? ignoreProblems : report)
      : { ...withOptions(placed, options.get(placed.name)), linksFrom },
  );
  const uses = agent.targets.map((use) => {
    const index = layout.targets.findIndex(({ name }) => name === use.name);
    const changed = targets[index]?.options;
    return changed && changed !== layout.targets[index]?.options ? { ...use, options: changed } : use;
  });
  const description = agent.description ?? settings?.get('description')?.located;
  const name = manifest.targets.get(format ?? '')?.facts?.callsByName ? settings?.get('name')?.text : undefined;
  const named = mirror && { ...mirror, called: name ?? mirror.called };
  return { agent: { ...agent, description, globs, mirror: named, targets: uses }, layout: { ...layout, targets } };
}
