import { isRecord, remembered } from '../base/collections.js';
import type { Problem } from '../base/diagnostic.js';
import { codeTest } from '../base/markdown/code.js';
import { suggest } from '../base/suggest.js';
import { nameOf } from '../loading/paths.js';
import type { Repository } from '../loading/repository.js';
import { isSaidToBeAbsent } from './named-paths.js';
import type { View } from './view.js';

/** The flags that choose a package or a folder take a value. */
const FLAGS = String.raw`(?: +(?:(?:--filter|-F|--workspace|workspace|-C|--dir|--cwd|--prefix)[ =]\S+|-[\w=-]+)){0,4}`;
const PACKAGE_COMMAND = new RegExp(
  String.raw`(?<![\w./-])(npm|pnpm|yarn|bun)(${FLAGS})( +run(?:-script)?)?(${FLAGS}) +([a-z][\w:-]*)(?![\w:./*<{$[-])`,
  'g',
);
const RECIPE_COMMAND = /(?<=^|`|\$ |&& )[ \t]*(make|just) +([a-z][\w-]*)(?=[ \t]*(?:$|`|#|&&|[A-Z_]+=))/gm;
const RECIPE_FILES = { make: /^(?:GNU)?makefile|\.mk$/i, just: /^\.?justfile$|\.just$/i };
/** Without `run`, any other word may be a command of the package manager, or a program that a package brings. */
const USUAL_SCRIPT = /:|^(?:build|dev|start|test|lint|format|fmt|check|typecheck|type-check|clean)(?:-|$)/;

interface Package {
  readonly name: unknown;
  readonly scripts: readonly string[];
  readonly dependencies: readonly string[];
}

function packagesIn(repository: Repository): Package[] {
  const keysOf = (value: unknown): string[] => (isRecord(value) ? Object.keys(value) : []);
  return [...repository.tree.keys()]
    .filter((path) => nameOf(path) === 'package.json')
    .map((path) => repository.settings(path))
    .map(({ name, scripts, dependencies, devDependencies }) => ({
      name,
      scripts: keysOf(scripts),
      dependencies: [dependencies, devDependencies].flatMap(keysOf),
    }));
}

type Complaint = Pick<Problem, 'message' | 'help'>;

function packageComplaint(match: RegExpExecArray, packages: readonly Package[]): Complaint | undefined {
  const [, manager, before = '', run, after = '', script = ''] = match;
  const isBuiltIn =
    manager === 'npm' ? !/^(?:test|start)$/.test(script) : manager === 'bun' && /^(?:test|build)$/.test(script);
  if (!run && (isBuiltIn || !USUAL_SCRIPT.test(script))) return undefined;
  if (!packages.some(({ scripts }) => scripts.length) || (before + after).includes('--if-present')) return undefined;
  const chosen = /(?:--filter|-F|workspace)[ =]["']?([\w@/.-]+)["']?(?!\S)/.exec(before + after)?.[1];
  const named = packages.filter(({ name }) => chosen !== undefined && name === chosen);
  const scope = /^@[\w-]+\//.exec(chosen ?? '')?.[0];
  const names = packages.flatMap(({ name }) =>
    typeof name === 'string' && scope && name.startsWith(scope) ? name : [],
  );
  if (chosen && names.length && !named.length)
    return { message: `no package is named \`${chosen}\``, help: suggest(chosen, names, 'correct the name') };
  const scripts = (named.length ? named : packages).flatMap((each) => each.scripts);
  const isProgram =
    manager !== 'npm' && packages.some(({ dependencies }) => dependencies.some((each) => each.includes(script)));
  if (scripts.includes(script) || (!USUAL_SCRIPT.test(script) && (isProgram || script === 'tsc'))) return undefined;
  return {
    message: named.length ? `${chosen} has no script \`${script}\`` : `no package has the script \`${script}\``,
    help: suggest(script, scripts, 'correct the command, or add the script to package.json'),
  };
}

/** Recipes can be made by patterns and variables, so one counts as missing only if no such file has the word at all. */
function recipeComplaint([, tool = '', name = '']: RegExpExecArray, texts: readonly string[]): Complaint | undefined {
  const word = new RegExp(`(?<![\\w-])${name}(?![\\w-])|^[\\w-]*%[\\w-]*:|^\\S*\\$\\(.*\\)\\S*:(?!=)`, 'm');
  if (!texts.length || texts.some((text) => word.test(text))) return undefined;
  const message = tool === 'make' ? `no Makefile has the target \`${name}\`` : `no justfile has the recipe \`${name}\``;
  return { message, help: 'correct the command' };
}

export function missingScripts({ repository, checked }: View): Problem[] {
  let packages: Package[] | undefined;
  const recipeTexts = new Map<string, string[]>();
  const textsFor = (tool: string): string[] => {
    const pattern = tool === 'make' ? RECIPE_FILES.make : RECIPE_FILES.just;
    const paths = (): string[] => [...repository.tree.keys()].filter((path) => pattern.test(nameOf(path)));
    return remembered(recipeTexts, tool, () => paths().flatMap((path) => repository.file(path)?.text ?? []));
  };
  return checked.flatMap(({ file, skill }) => {
    const { text, source } = file;
    let isCode: ReturnType<typeof codeTest> | undefined;
    const report = (match: RegExpExecArray, complaint: Complaint | undefined): Problem | [] => {
      const end = match.index + match[0].length;
      const at = { source, start: end - (match.at(-1)?.length ?? 0), end };
      if (!complaint || isSaidToBeAbsent(text, at)) return [];
      // A skill may be a guide to some tool, in which a plain `make release` is only an example.
      if (skill && /^(?:\s*make \w+|\w+ (?:run )?(?:build|dev|start|test|lint))$/.test(match[0])) return [];
      const startsLine = /\n[ \t*+-]*$/.test(text.slice(Math.max(0, match.index - 20), match.index));
      isCode ??= codeTest(text, file.outline);
      if (!startsLine && !match[0].includes(':') && !isCode(at.start)) return [];
      return { code: 'script-missing', at, ...complaint };
    };
    return [
      ...[...text.matchAll(PACKAGE_COMMAND)].flatMap((match) => {
        packages ??= packagesIn(repository);
        return report(match, packageComplaint(match, packages));
      }),
      ...[...text.matchAll(RECIPE_COMMAND)].flatMap((match) =>
        report(match, recipeComplaint(match, textsFor(match[1] ?? ''))),
      ),
    ];
  });
}
