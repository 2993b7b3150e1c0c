import { type AgentView, FLAG_PREFIX, type Switch } from '../../api.js';
import { type Child, h } from '../dom.js';
import { hrefToFlags } from '../place.js';

const FIXED = 'This target cannot be given the value at run time';

function choice(label: string, name: string, values: readonly string[], chosen: string, isFixed = false): HTMLElement {
  const options = values.map((value) =>
    h('option', { value, selected: value === chosen }, value || 'system_prompt.md'),
  );
  return h(
    'label.switch',
    { 'data-key': name, title: isFixed && FIXED },
    h('span', {}, label),
    h('select', { name, 'aria-label': label, disabled: isFixed }, options),
  );
}

function flagSwitch({ name, value, values, isFixed }: Switch): HTMLElement {
  const key = FLAG_PREFIX + name;
  if (typeof value !== 'boolean') return choice(name, key, values.map(String), value, isFixed);
  const input = h('input', { type: 'checkbox', role: 'switch', name: key, checked: value, disabled: isFixed });
  return h('label.switch', { 'data-key': name, title: isFixed && FIXED }, input, h('span', {}, name));
}

export function isSwitched({ switches: flags }: AgentView): boolean {
  return flags.some((flag) => flag.isSwitched);
}

export function switches(agent: AgentView): Child {
  const { target, targets, switches: flags } = agent;
  if (!targets.length && !flags.length) return undefined;
  return h(
    'div.switches',
    { role: 'group', 'aria-label': 'Target, run-time flags and tested values' },
    targets.length > 0 && choice('target', 'target', ['', ...targets], target),
    flags.map(flagSwitch),
    isSwitched(agent) &&
      h('a', { href: hrefToFlags(), title: 'Files on disk always have the defaults' }, 'Reset flags'),
  );
}
