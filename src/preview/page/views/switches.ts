import { type AgentView, FLAG_PREFIX, type Switch } from '../../api.js';
import { type Child, h } from '../dom.js';
import { hrefToFlags } from '../place.js';

const FIXED = 'This target cannot be given the value at run time';

/** `unnamed` is shown for the empty value. */
export function choice(
  label: string,
  name: string,
  values: readonly string[],
  chosen: string,
  unnamed: string,
  isFixed = false,
): HTMLElement {
  const options = values.map((value) => h('option', { value, selected: value === chosen }, value || unnamed));
  return h(
    'label.switch',
    { 'data-key': name, title: isFixed && FIXED },
    h('span', {}, label),
    h('select', { name, 'aria-label': label, disabled: isFixed }, options),
  );
}

function flagSwitch({ name, value, values, isFixed }: Switch): HTMLElement {
  const key = FLAG_PREFIX + name;
  if (typeof value !== 'boolean') return choice(name, key, values.map(String), value, '', isFixed);
  const input = h('input', { type: 'checkbox', role: 'switch', name: key, checked: value, disabled: isFixed });
  return h('label.switch', { 'data-key': name, title: isFixed && FIXED }, input, h('span', {}, name));
}

/** A file holds what a build wrote, so only the target bears on it. */
export function switches(agent: AgentView, isForFiles: boolean): Child {
  const { target, targets, values } = agent;
  const flags = isForFiles ? [] : agent.switches;
  const controls = [
    targets.length > 0 &&
      (isForFiles || values.state !== 'filled') &&
      choice('target', 'target', ['', ...targets], target, 'system_prompt.md'),
    values.templates.length > 0 &&
      !isForFiles &&
      choice('text', 'template', ['', ...values.templates], values.template, 'the prompt'),
    ...flags.map(flagSwitch),
    flags.some(({ isSwitched }) => isSwitched) && h('a', { href: hrefToFlags() }, 'Reset flags'),
  ];
  const label = 'Target, run-time flags and tested values';
  return controls.some(Boolean) && h('div.switches', { role: 'group', 'aria-label': label }, controls);
}
