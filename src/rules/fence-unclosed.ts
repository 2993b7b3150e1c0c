import { outlineOf } from '../base/markdown/outline.js';
import { type Span, textOf } from '../base/source-file.js';
import { all, describeCase, type Finding, type MappedText, type Rule } from '../compiler/model.js';
import { fenceLeftOpenInSomeCase } from './shared/fence-cases.js';
import { spanInValue } from './shared/var-values.js';

function unclosedFence(at: Span, followedBy: Span | undefined): Finding {
  const [message, help] = /^\s*\{(?:file:|%[-+]?\s*include\b)/.test(textOf(at))
    ? ['this include leaves a code fence open', 'put it on a line of its own, with nothing before it']
    : [
        'this code fence is never closed',
        `close it with a line of ${/`{3,}|~{3,}/.exec(textOf(at))?.[0] ?? textOf(at)}`,
      ];
  if (!followedBy) return { at, message, help };
  return {
    severity: 'error',
    at,
    message: `${message}, so the text that follows the fragment would be read as code`,
    related: [{ at: followedBy, message: 'this follows it' }],
    help,
  };
}

/** The fence that a var's value opens, or turns inside out, in a fragment whose own fences pair up. */
function fenceFromVar({ text, segments }: MappedText): Span | undefined {
  const values = segments.filter((segment) => segment.kind === 'var').filter((value) => /```|~~~/.test(value.text));
  if (!values.length || !outlineOf(text).openFence) return undefined;
  const [culprit] = values.flatMap((value) => {
    const { openFence } = outlineOf(value.text);
    return openFence ? spanInValue(value, openFence) : [];
  });
  return culprit;
}

export const fenceUnclosed: Rule<'fence-unclosed'> = {
  code: 'fence-unclosed',
  severity: 'warning',
  summary: 'A text ends inside a code fence. It is an error if anything can follow.',
  reason:
    'An open fence turns all that comes after it into code. At the very end of the prompt it does no harm yet, ' +
    'so there it is only a warning. A fence in the value of a var counts too.',
  bad: [
    { text: 'Run this:\n\n```sh\nnpm test\n' },
    { text: '{{STEPS}}\n', project: 'vars: { STEPS: "```sh\\nnpm test" }' },
  ],
  good: [{ text: 'Run this:\n\n```sh\nnpm test\n```\n' }],
  checkAgent({ fragments, openFences, space }, { ask }, report) {
    for (const { at, followedBy } of openFences) report(unclosedFence(at, followedBy));
    fragments.forEach((fragment, index) => {
      const { template, when } = fragment;
      const inBranch = template && !fragment.openFence ? fenceLeftOpenInSomeCase(template, space, ask) : undefined;
      const ownFence = fragment.openFence ?? inBranch?.at;
      const openFence = ownFence ?? fenceFromVar(fragment);
      if (!openFence) return;
      const follower = fragments
        .slice(index + 1)
        .find((later) => (later.template ?? later).text.trim() && space.satisfy(all([when, later.when])));
      const finding = unclosedFence(openFence, follower?.listed.entry.path.at);
      report({ ...finding, message: finding.message + describeCase(inBranch?.values ?? new Map()) });
    });
  },
};
