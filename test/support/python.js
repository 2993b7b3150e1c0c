import { fileURLToPath } from 'node:url';
import { DataOrigins } from '../../src/compiler/index.js';
import { render, renderTemplate } from '../../src/runtime/index.js';
import { readable } from '../../src/runtime/readable.js';
import { pythonFile } from '../../src/targets/python/index.js';
import { runPython } from './jinja.js';

const COUNTERS = { words: (text) => text.split(/[ \n]/).length - 1 };

/** The prompt.py for a prompt.json. */
export function pythonSource(agent) {
  return pythonFile(readable(agent), new DataOrigins(), {})
    .map(({ text }) => text)
    .join('');
}

/**
 * Renders all jobs in one Python process. A job is `{ source, cases }`, where `source` is the text of a prompt.py and a
 * case is `{ values?, flags?, template?, counter?: 'words' }`. Each job gives a list of what `renderInJavaScript` gives.
 */
export function renderInPython(jobs) {
  return runPython([fileURLToPath(new URL('render_prompts.py', import.meta.url))], jobs);
}

/** The runtime's result for one case, or `{ error }`. */
export function renderInJavaScript(agent, { template, counter, values, flags }) {
  const options = { values, flags, countTokens: COUNTERS[counter] };
  try {
    return template === undefined ? render(agent, options) : renderTemplate(agent, template, options);
  } catch (error) {
    return { error: error.message };
  }
}
