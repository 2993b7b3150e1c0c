import { type AgentView, FLAG_PREFIX, type Switch } from '../../api.js';
import { type Child, h } from '../dom.js';
import { hrefToFlags } from '../place.js';

function choice(label: string, name: string, values: readonly string[], chosen: string): HTMLElement {
  const options = values.map((value) =>
    h('option', { value, selected: value === chosen }, value || 'system_prompt.md'),
  );
  return h(
    'label.switch',
    { 'data-key': name },
    h('span', {}, label),
    h('select', { name, 'aria-label': label }, options),
  );
}

function flagSwitch({ name, value, values }: Switch): HTMLElement {
  if (typeof value !== 'boolean') return choice(name, FLAG_PREFIX + name, values.map(String), value);
  const input = h('input', { type: 'checkbox', role: 'switch', name: FLAG_PREFIX + name, checked: value });
  return h('label.switch', { 'data-key': name }, input, h('span', {}, name));
}

export function isSwitched({ switches: flags }: AgentView): boolean {
  return flags.some((flag) => flag.value !== flag.default);
}

export function switches(agent: AgentView): Child {
  const { target, targets, switches: flags } = agent;
  if (!targets.length && !flags.length) return undefined;
  return h(
    'div.switches',
    { role: 'group', 'aria-label': 'Target and run-time flags' },
    targets.length > 0 && choice('target', 'target', ['', ...targets], target),
    flags.map(flagSwitch),
    isSwitched(agent) &&
      h('a', { href: hrefToFlags(), title: 'Files on disk always have the default flags' }, 'Reset flags'),
  );
}
