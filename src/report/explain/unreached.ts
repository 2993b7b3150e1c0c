import { positionAt, type Span, textOf } from '../../base/source-file.js';
import { forApplication, givenByCase, traceAgent } from '../../compiler/index.js';
import { allSegmentsOf, type BuiltAgent, describeCondition, type Manifest, textsOf } from '../../compiler/model.js';

export interface Unreached {
  readonly file: string;
  readonly line: number;
  /** A tag as it is written, or what it takes for a whole text to be written. */
  readonly tag: string;
}

const keyOf = ({ source, start }: Span): string => `${source.path} ${start}`;

/** The run-time branches, loops and texts that none of an agent's cases comes to. Nothing, if it has no cases. */
export function unreachedByCases(built: BuiltAgent, manifest: Manifest): Unreached[] | undefined {
  const rendered = built.cases.filter(({ spec }) => built.outputs.some(({ caseName }) => caseName === spec.name));
  if (!rendered.length) return undefined;
  const text = forApplication(built, manifest);
  const traces = rendered.map((each) => traceAgent(text, givenByCase(each, built.agent)));
  const entered = new Set(traces.flatMap((trace) => trace.entered.map(keyOf)));
  // A title makes two texts of one listed fragment, of which a case writes one.
  const sourceOf = (each: ReturnType<typeof textsOf>[number]): unknown => ('listed' in each ? each.listed : each);
  const written = new Set(traces.flatMap((trace) => [...trace.written.keys()].map(sourceOf)));

  const found = new Map<string, Unreached>();
  for (const each of textsOf(text)) {
    const tags = allSegmentsOf(each).filter((segment) => segment.kind === 'tag');
    const file = ('listed' in each ? each.listed : each.declared).ref.path;
    if (!written.has(sourceOf(each))) {
      const isTemplate = 'kind' in each && each.kind === 'template';
      const tag = isTemplate
        ? `the template ${each.name}`
        : typeof each.when !== 'boolean' && `when ${describeCondition(each.when)}`;
      if (tag && !(isTemplate && !tags.length)) found.set(file, { file, line: 1, tag });
      continue;
    }
    for (const { origin, role, text: typed } of tags) {
      if (role === 'end' || !typed || entered.has(keyOf(origin))) continue;
      const tag = textOf(origin);
      const { line } = positionAt(origin.source, origin.start + Math.max(0, tag.search(/\S/)));
      found.set(keyOf(origin), { file: origin.source.path, line, tag: tag.trim() });
    }
  }
  return [...found.values()];
}
