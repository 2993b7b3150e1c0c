import type { Template } from '../../assemble/compile-template.js';
import { Refusal, type Report, usageError } from '../../base/diagnostic.js';
import type { FileSystem } from '../../base/files/file-system.js';
import { compareNaturally } from '../../base/order.js';
import { nearest } from '../../base/suggest.js';
import { packagePath } from '../../io/package-files.js';
import { openFolder, realPathInProject } from '../../io/project-files.js';

const OWN_FOLDER = '.kimi/templates';

const refuse: Report = (problem) => {
  throw new Refusal(problem);
};

function templatesIn(files: FileSystem, folder: string, isBuiltIn: boolean): Template[] {
  const realPath = realPathInProject(files, folder, refuse);
  return [...((realPath && files.list(realPath)) || [])]
    .filter(([file, { kind }]) => kind !== 'folder' && /^[^.].*\.md$/.test(file))
    .map(([file]) => ({ name: file.slice(0, -'.md'.length), isBuiltIn, host: files.host, folder }));
}

export function pathOfTemplate({ folder, name }: Template): string {
  return `${folder}/${name}.md`;
}

/** The work folder's templates, and the built-in ones that they do not replace. */
export function listTemplates(files: FileSystem): Template[] {
  const builtIn = templatesIn(openFolder(packagePath('lib/templates')), 'assemble', true);
  const all = [...builtIn, ...templatesIn(files, OWN_FOLDER, false)];
  const byName = new Map(all.map((template) => [template.name, template]));
  return [...byName.values()].sort((a, b) => compareNaturally(a.name, b.name));
}

/** The name is looked up in the list and never made into a path, so it cannot lead anywhere else. */
export function findTemplate(files: FileSystem, name: string): Template {
  const templates = listTemplates(files);
  const template = templates.find((each) => each.name === name.normalize('NFC'));
  if (template) {
    if (!template.isBuiltIn) realPathInProject(files, pathOfTemplate(template), refuse);
    return template;
  }
  const names = templates.map((each) => each.name);
  const meant = nearest(name, names);
  throw usageError(
    `there is no template \`${name}\``,
    `${meant ? `did you mean \`${meant}\`?\n` : ''}the templates are ${names.join(', ')}`,
  );
}
