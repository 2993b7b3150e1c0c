import { openProject } from '../../api/context/project.js';
import { resultSoFar } from '../../api/context/results.js';
import { compile } from '../../api/steps/compile.js';
import { usageError } from '../../base/diagnostic.js';
import { suggest } from '../../base/suggest.js';
import { listOf } from '../../base/wording.js';
import {
  NO_ENVIRONMENT,
  readGiven,
  renderAgent,
  settingsOfCase,
  transcriptOf,
  typedSetting,
} from '../../compiler/index.js';
import type { BuiltAgent } from '../../compiler/model.js';
import { readEnvironment } from '../../environment/read-environment.js';
import { notesOn } from '../../report/rendering-notes.js';
import type { Run } from '../command.js';
import { printingOnlyPrompts, showPrompt } from '../prompt-output.js';
import { splitSetting, valuesSetBy } from '../settings.js';
import { readValuesFile } from '../values-file.js';

function caseNamed(name: string, { cases, agent }: BuiltAgent): BuiltAgent['cases'][number] {
  const found = cases.find(({ spec }) => spec.name === name);
  if (found) return found;
  const names = cases.map(({ spec }) => spec.name);
  const otherwise = names.length ? `its cases are ${listOf(names, 20)}` : 'declare it under its `cases`';
  throw usageError(`\`${agent.name}\` has no case \`${name}\``, suggest(name, names, otherwise));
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
  const caseName = args.text('case');
  const chosen = caseName === undefined ? undefined : caseNamed(caseName, built);
  const settings = [
    ...(chosen ? settingsOfCase(chosen) : []),
    ...fromFile,
    ...texts.map((setting) => typedSetting(setting, built.agent)),
  ];
  const found = chosen ? NO_ENVIRONMENT : await readEnvironment();
  const given = readGiven(found, settings, args.texts('flag').map(splitSetting), built.agent, report);
  const template = args.text('template') ?? chosen?.spec.template?.value;
  const rendering = renderAgent(built, manifest, { ...given, template }, report);
  project.cache.save();
  const result = resultSoFar(compilation, project.options);
  if (!rendering || !result.ok) return showPrompt(terminal, result, '');
  const exitCode = await showPrompt(terminal, result, transcriptOf(rendering), rendering);
  if (terminal.format !== 'json') for (const note of notesOn(rendering, manifest)) terminal.note(note);
  return exitCode;
});
