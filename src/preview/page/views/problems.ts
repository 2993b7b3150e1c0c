import type { Diagnostic, SourceLocation } from '../../../base/diagnostic.js';
import { plural } from '../../../base/wording.js';
import { type Child, h } from '../dom.js';
import { hasFailed, type Loaded } from '../load.js';
import { hrefTo } from '../place.js';
import { chip, nameList, pager, sourceLink, visible } from './widgets.js';

const OUT_OF_DATE = 'The page shows the project as it was when it could last be read.';
const NOT_BUILT = 'The page shows what could be compiled. No file was written.';

/** Messages put names in backticks. */
function prose(text: string): Child {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? h('code', {}, visible(piece)) : visible(piece)));
}

function source({ file, line = 1, column = 1, excerpt }: Partial<SourceLocation>): Child {
  const marked = excerpt && [
    visible(excerpt.text.slice(0, excerpt.start)),
    h('mark', {}, visible(excerpt.text.slice(excerpt.start, excerpt.end))),
    visible(excerpt.text.slice(excerpt.end)),
  ];
  return (
    file &&
    h('div.source', {}, sourceLink({ file, line, column }, `${file}:${line}:${column}`), marked && h('pre', {}, marked))
  );
}

function problem(diagnostic: Diagnostic): HTMLElement {
  const { severity, code, message, help, related, agents } = diagnostic;
  return h(
    'article.problem',
    { 'data-kind': severity },
    h('h3', {}, chip(severity, severity), h('span', {}, prose(message)), h('span.note', {}, code)),
    source(diagnostic),
    related.map((other) => [h('p.note', {}, prose(other.message)), source(other)]),
    help && h('p.help', {}, prose(help)),
    agents.length > 0 && h('div.note', {}, 'Reaches ', nameList(agents)),
  );
}

/** Docked below the view, so that it moves nothing when it appears. A failed build opens it. */
export function problems({ overview, problems: list }: Loaded): Child {
  const { errors, warnings, state, agents } = overview;
  const counts = [
    errors > 0 && chip('error', plural(errors, 'error')),
    warnings > 0 && chip('warning', plural(warnings, 'warning')),
  ];
  const action = [
    hasFailed(overview) && agents.length > 0 && h('span.note', {}, state === 'stale' ? OUT_OF_DATE : NOT_BUILT),
    h(
      'a',
      {
        href: hrefTo(hasFailed(overview) ? { errors: list ? 'closed' : '' } : { warnings: list ? '' : 'open' }),
        'aria-expanded': String(Boolean(list)),
      },
      list ? 'Hide' : 'Show',
    ),
  ];
  return (
    errors + warnings > 0 &&
    h(
      'section.problems',
      { 'aria-label': 'Problems', 'data-failed': hasFailed(overview) },
      h('header', {}, h('h2', {}, 'Problems'), counts, action, list && pager('problems', 'problem', list)),
      list && h('div.problem-list', { tabindex: 0 }, list.items.map(problem)),
    )
  );
}
