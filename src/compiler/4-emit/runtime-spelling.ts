import { normalizeLineEnds } from '../../base/decode.js';
import type { Report } from '../../base/diagnostic.js';
import { toText } from '../../runtime/expr/print.js';
import { evaluateWithDefaults } from '../2-link/defaults.js';
import { filtersUsedBy, placeholdersNeededBy, placeholdersReadBy } from '../language/exprs.js';
import type { PlacedTarget } from '../model/built-agent.js';
import { exprIn } from '../model/logic.js';
import type { AgentSpec } from '../model/manifest.js';
import type { Segment } from '../model/segments.js';
import { hasVariable } from './in-case.js';

/** A segment as a runtime's own file can hold it: as one of its variables, or worked out from the defaults. */
export function inRuntimeSpelling(
  segment: Segment,
  placed: PlacedTarget,
  { placeholders }: AgentSpec,
  report: Report,
): Segment {
  const expr = exprIn(segment);
  if (!expr || !segment.origin) return segment;
  const { name, target, options } = placed;
  const { origin, includedAt } = segment;
  const variable = segment.kind === 'placeholder' && target.variable?.(segment.placeholder, options);
  if (variable) return { ...segment, text: variable };

  const read = placeholdersReadBy(expr).flatMap((each) => placeholders.get(each) ?? []);
  const isOpen = read.some((placeholder) => hasVariable(placeholder, placed));
  // `{{ NOTE | default("none") }}` allows for a value that is not given.
  const needed = placeholdersNeededBy(expr);
  const lacking = read.find(
    (each) =>
      each.default === undefined &&
      !hasVariable(each, placed) &&
      (segment.kind === 'placeholder' || needed.includes(each.name) || (each.type && !each.optional)),
  );
  const known =
    lacking || isOpen || segment.kind === 'tag' ? undefined : evaluateWithDefaults(expr, placeholders, true);
  if (known) return { kind: 'generated', text: normalizeLineEnds(toText(known.value)), origin, includedAt };
  if (target.runsJinja && !lacking && !filtersUsedBy(expr).length) return segment;

  const leaveOut = `leave the fragment out with \`unless: { target: ${name} }\``;
  report({
    code: 'placeholder-unsupported',
    at: origin,
    message: lacking
      ? `${name} has no variable for \`${segment.kind === 'placeholder' ? segment.name : lacking.name}\``
      : `${name} cannot run this ${segment.kind === 'tag' ? 'loop' : 'expression'}`,
    related: [{ at: options.keyAt, message: 'the target is asked for here' }],
    help: `${lacking ? 'give it a `default` under `placeholders`, fill it' : 'fill its values'} under \`vars\`, or ${leaveOut}`,
  });
  return segment;
}
