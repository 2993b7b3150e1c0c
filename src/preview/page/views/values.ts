import type { AgentView, ValuesPanel } from '../../api.js';
import { type Child, h } from '../dom.js';
import { typedValuesOf } from '../typed-values.js';
import { choice } from './switches.js';
import { chip, visible } from './widgets.js';

const MOST_ROWS = 12;

function summary({ state, chosenCase }: ValuesPanel): Child {
  if (state === 'refused') return chip('error', 'do not fit');
  if (state === 'filled') return chip('ok', chosenCase ? `case ${chosenCase}` : 'filled in');
  return h('span.note', {}, 'Give values to see the text that is sent.');
}

/** One panel for all of an agent's values: typed as JSON, or taken from a case. */
export function valuesPanel({ agent, values }: AgentView): Child {
  const { cases, chosenCase, caseJson, exampleJson, state, notes } = values;
  const json = caseJson || typedValuesOf(agent);
  if (!json && !exampleJson && !cases.length) return undefined;
  const input = {
    name: 'values',
    'aria-label': 'Values, as JSON',
    'aria-invalid': String(state === 'refused'),
    placeholder: exampleJson,
    spellcheck: 'false',
    rows: Math.min(MOST_ROWS, Math.max(3, (json || exampleJson).split('\n', MOST_ROWS).length)),
  };
  return h(
    'section.card.values',
    { 'data-key': agent },
    h(
      'details',
      { open: state === 'refused' },
      h('summary', {}, h('strong', {}, 'Values'), summary(values)),
      h(
        'div.toolbar',
        {},
        cases.length > 0 && choice('case', 'case', ['', ...cases], chosenCase, 'as typed'),
        !json && exampleJson && h('button.button', { type: 'button', 'data-example': true }, 'Start from an example'),
      ),
      h('textarea', input, json),
    ),
    notes.map((note) => h('p.note', { role: 'status', 'data-state': state }, visible(note))),
  );
}
