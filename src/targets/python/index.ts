import type { Span } from '../../base/source-file.js';
import { compiledPromptOf, DataOrigins, jsonSegments } from '../../compiler/index.js';
import { escapeMatches, generated, type Segment, type Target } from '../../compiler/model.js';
import type { CompiledPrompt } from '../../runtime/format.js';
import { modulePathOptions } from '../shared/options.js';
import { codeOf } from './code.js';

/** The prompt is JSON in a raw string, which only three quotes in a row could end. */
export function pythonFile(prompt: CompiledPrompt, origins: DataOrigins, at: Span): Segment[] {
  return [
    generated(`${codeOf(prompt)}\n\n\n_AGENT = _Prompt(r'''`, at),
    ...escapeMatches(jsonSegments(prompt, origins, at), /'(?='')/g, () => '\\u0027', at),
    generated("''')\n", at),
  ];
}

export const python: Target = {
  options: modulePathOptions,
  defaultPath: (agent) => `${agent}/prompt.py`,
  comments: ['hash'],
  isRenderedLater: true,
  write(context) {
    const origins = new DataOrigins();
    return [pythonFile(compiledPromptOf(context, origins), origins, context.options.keyAt)];
  },
};
