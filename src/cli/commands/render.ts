import { openProject } from '../../api/context/project.js';
import { resultSoFar } from '../../api/context/results.js';
import { compile } from '../../api/steps/compile.js';
import { fillPrompt } from '../../assemble/fill-prompt.js';
import { flagsAmong, overrideFlags, overrideValues, typedSetting } from '../../assemble/overrides.js';
import { formatNumber, plural } from '../../base/wording.js';
import { readEnvironment } from '../../environment/read-environment.js';
import { loadTokenizer } from '../../io/tokenizers.js';
import type { Truncation } from '../../runtime/write/attempt.js';
import { type Run, usageError } from '../command.js';
import { printingOnlyPrompts, showPrompt } from '../prompt-output.js';
import { splitSetting, valuesSetBy } from '../settings.js';
import { readValuesFile } from '../values-file.js';

function describeCut({ placeholder, tokens, maxTokens, kept = 0, dropped }: Truncation): string {
  if (dropped)
    return `${placeholder} was cut to ${plural(kept, 'item')} of ${formatNumber(kept + dropped)}: its maxTokens is ${formatNumber(maxTokens)}.`;
  return `${placeholder} was cut: it has ${plural(tokens, 'token')}, and its maxTokens is ${formatNumber(maxTokens)}.`;
}

export const run: Run = printingOnlyPrompts(async (args, terminal) => {
  const [name] = args.positionals;
  if (!name) throw usageError('`render` needs an agent', 'write `promptc render coder`');
  const [fromFile, texts] = [await readValuesFile(args.text('values')), valuesSetBy(args)];
  const project = openProject(terminal.projectOptions(args, [name]));
  const compilation = await compile(project);
  const built = compilation.agents.find((agent) => agent.name === name);
  const manifest = compilation.project?.manifest;
  if (compilation.hasErrors || !built || !manifest)
    return showPrompt(terminal, resultSoFar(compilation, project.options), '');

  const report = compilation.problems.reportFor(name);
  const settings = [...fromFile, ...[...texts].map((setting) => typedSetting(setting, built.agent))];
  const environment = await readEnvironment();
  const flagSettings = [...flagsAmong(settings, built.agent), ...args.texts('flag').map(splitSetting)];
  const filling = {
    values: overrideValues(environment.values, settings, built.agent, report),
    flags: overrideFlags(environment.flags, flagSettings, built.agent, report),
    // Not the project's own counter, which would keep a count of every passing value in the cache.
    countTokens: (text: string): number => loadTokenizer(manifest.tokenizer)(text),
  };
  const { text = '', truncated = [], escaped = [] } = fillPrompt(built, manifest, filling, report) ?? {};
  project.cache.save();
  const result = resultSoFar(compilation, project.options);
  const exitCode = await showPrompt(terminal, result, text, result.ok ? { truncated, escaped } : {});
  const notes = [
    ...truncated.map(describeCut),
    ...escaped.map(
      ({ placeholder, element }) => `${placeholder} held </${element}>, which was written as &lt;/${element}>.`,
    ),
    ...manifest.filters.map(
      ({ value }) => `The filter ${value} is your application's own, so here it changes nothing.`,
    ),
  ];
  if (result.ok && terminal.format !== 'json') for (const note of notes) terminal.note(note);
  return exitCode;
});
