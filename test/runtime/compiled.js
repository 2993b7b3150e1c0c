/** A prompt.json with only the fields that a test cares about. */
export function compiled(fields = {}) {
  return {
    version: 2,
    name: 'coder',
    placeholders: {},
    flags: {},
    separator: '\n\n',
    ending: '\n',
    sections: [],
    tools: [],
    reminders: [],
    ...fields,
  };
}

export const gap = (placeholder) => ({ placeholder });
export const section = (text, when) => ({ section: 'any', text, ...(when && { when }) });
export const booleanFlag = (value) => ({ default: value, values: [true, false] });
export const isOn = (flag) => ({ flag, in: [true] });

export const trimmed = (text, fields) => ({ section: 'any', text, trim: true, ...fields });
export const branch = (when, text, otherwise) => ({ when, text, ...(otherwise && { else: otherwise }) });
export const loop = (name, list, text) => ({ for: name, in: list, text });
export const item = (name, field) => ({ item: name, ...(field && { field }) });
export const has = (placeholder) => ({ not: { placeholder, in: [null, ''] } });
export const declared = (fields) => ({ aliases: [], ...fields });

/** Uses every kind of value and flag that the typed targets declare. */
export const TYPED_AGENT = compiled({
  placeholders: {
    CWD: declared({ aliases: ['WORK_DIR'] }),
    BOTH: declared(),
    BRANCH: declared(),
    TESTED: declared(),
    GIT: declared(),
    NOTES: declared({ list: true }),
    SKILLS: declared({ list: [{ name: 'name' }, { name: 'class', optional: true }] }),
    TASK: declared(),
  },
  flags: {
    has_git: booleanFlag(true),
    role: { default: 'guest', values: ['guest', 'a "b" \\'] },
    model: { default: 'claude', values: ['claude', 'gpt-*', '`${x}\\?'] },
  },
  sections: [
    section([gap('CWD'), branch(has('TESTED'), [gap('BOTH'), gap('BRANCH')], [gap('BOTH')])]),
    section([gap('GIT')], isOn('has_git')),
    section([loop('note', 'NOTES', [item('note')]), loop('skill', 'SKILLS', [item('skill', 'name')])]),
  ],
  templates: [
    { name: 'fix-bug', text: [gap('TASK'), loop('skill', 'SKILLS', [item('skill', 'class')])] },
    { name: 'fix_bug', text: [gap('CWD')] },
    { name: '404', text: ['Not found.'] },
  ],
});
