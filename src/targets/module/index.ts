import { compiledPromptOf, DataOrigins, jsonSegments } from '../../compiler/index.js';
import { generated, type Target } from '../../compiler/model.js';
import { modulePathOptions } from '../shared/options.js';
import { declarationOf } from './declaration.js';

export const moduleTarget: Target = {
  options: modulePathOptions,
  defaultPath: (agent) => `${agent}/prompt.json`,
  companions: ['.js', '.d.ts'],
  comments: ['none', 'slashes', 'slashes'],
  dataFormat: { language: 'json' },
  isRenderedLater: true,
  write(context) {
    const at = context.options.keyAt;
    const origins = new DataOrigins();
    const prompt = compiledPromptOf(context, origins);
    const json = jsonSegments(prompt, origins, at);
    return [
      [...json, generated('\n', at)],
      [generated('export default ', at), ...json, generated(';\n', at)],
      [generated(declarationOf(prompt), at)],
    ];
  },
};
