import { lint } from 'promptc';
import { project } from '../support/project.js';

export const skill = (name, more = '', body = 'Steps.\n') =>
  `---\nname: ${name}\ndescription: Does it\n${more}---\n${body}`;
export const rule = (settings, body = 'A rule.\n') => `---\n${settings}\n---\n${body}`;
export const sentences = (word, count) =>
  Array.from({ length: count }, (_, index) => `Keep the ${word} rule number ${index} at all times.\n`).join('');

/** A repository whose manifest names these runtimes. */
export const usedWith = (runtimes, files) => project({ 'prompts.config.yaml': `runtimes: [${runtimes}]\n`, ...files });

/** Each finding as `file:line code: message`. */
export async function findingsIn(folder, options = {}) {
  const { diagnostics } = await lint({ paths: [folder.folder], ...options });
  return diagnostics.map(({ file, line, code, message }) => `${file}:${line} ${code}: ${message}`);
}

/** The same, without the messages. */
export async function placesIn(folder, options) {
  return (await findingsIn(folder, options)).map((finding) => finding.replace(/: .*/, ''));
}
