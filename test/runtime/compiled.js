/** A prompt.json with only the fields that a test cares about. */
export function compiled(fields = {}) {
  return {
    version: 1,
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
