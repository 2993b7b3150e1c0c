import { type Span, textOf } from '../base/source-file.js';
import { all, describeCase, type Finding, type Rule } from '../compiler/index.js';
import { fenceLeftOpenInSomeCase } from './shared/fence-cases.js';

function unclosedFence(at: Span, followedBy: Span | undefined): Finding {
  const [message, help] = textOf(at).startsWith('{file:')
    ? ['this include leaves a code fence open', 'put it on a line of its own, with nothing before it']
    : ['this code fence is never closed', `close it with a line of ${textOf(at)}`];
  if (!followedBy) return { at, message, help };
  return {
    severity: 'error',
    at,
    message: `${message}, so the text that follows the fragment would be read as code`,
    related: [{ at: followedBy, message: 'this follows it' }],
    help,
  };
}

export const fenceUnclosed: Rule<'fence-unclosed'> = {
  code: 'fence-unclosed',
  severity: 'warning',
  summary: 'A text ends inside a code fence. It is an error if anything can follow.',
  reason:
    'An open fence turns all that comes after it into code. At the very end of the prompt it does no harm yet, ' +
    'so there it is only a warning.',
  bad: [{ text: 'Run this:\n\n```sh\nnpm test\n' }],
  good: [{ text: 'Run this:\n\n```sh\nnpm test\n```\n' }],
  checkAgent({ fragments, openFences, space }, _project, report) {
    for (const { at, followedBy } of openFences) report(unclosedFence(at, followedBy));
    fragments.forEach((fragment, index) => {
      const { template, when } = fragment;
      const inBranch = template && !fragment.openFence ? fenceLeftOpenInSomeCase(template, space) : undefined;
      const openFence = fragment.openFence ?? inBranch?.at;
      if (!openFence) return;
      const follower = fragments
        .slice(index + 1)
        .find((later) => (later.template ?? later).text.trim() && space.satisfy(all([when, later.when])));
      const finding = unclosedFence(openFence, follower?.listed.entry.path.at);
      report({ ...finding, message: finding.message + describeCase(inBranch?.values ?? new Map()) });
    });
  },
};
