import { type Diagnostic, hasErrors, Refusal } from '../base/diagnostic.js';
import { ProblemList } from '../base/problem-list.js';
import { renderAgent } from '../compiler/index.js';
import { placeholdersOf } from '../compiler/model.js';
import { BUILT_IN_PLACEHOLDERS } from '../compiler/syntax.js';
import { compileTemplate, type Template } from './compile-template.js';

type Values = { readonly [name: string]: string | undefined };

export interface TemplateText {
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
}

function ownName(name: string): string {
  return BUILT_IN_PLACEHOLDERS.get(name)?.name ?? name;
}

function checkedEntries(values: Values): [name: string, value: string][] {
  return Object.entries(values).flatMap(([name, value]): [string, string][] => {
    if (value === undefined || value === null) return [];
    if (!/^[A-Za-z_]\w*$/.test(name)) {
      const help = 'use letters, digits and `_`, and do not start with a digit';
      throw new Refusal({ code: 'usage-invalid', message: `\`${name}\` cannot be a placeholder's name`, help });
    }
    if (typeof value === 'string') return [[name, value]];
    throw new Refusal({ code: 'usage-invalid', message: `the value for \`${name}\` is not a string` });
  });
}

/** A template with its placeholders filled. `given` also declares the names that are not built in. */
export function filledTemplate(template: Template, given: Values, builtIns: Values): TemplateText {
  const entries = checkedEntries(given);
  const names = entries.map(([name]) => name);
  const { built, manifest, diagnostics } = compileTemplate(template, names);
  if (!built || hasErrors(diagnostics)) return { text: '', diagnostics };

  const problems = new ProblemList();
  const used = placeholdersOf(built.fragments, built.placeholders);
  for (const name of names.filter((each) => !used.has(each) && !BUILT_IN_PLACEHOLDERS.has(each))) {
    const message = `the template \`${template.name}\` does not use \`${name}\``;
    problems.report({ code: 'var-unused', message, help: `write \`{{${name}}}\` in it, or leave the value out` });
  }
  const values = new Map([...checkedEntries(builtIns), ...entries].map(([name, value]) => [ownName(name), value]));
  const rendered = renderAgent(built, manifest, { values, flags: new Map() }, problems.report);
  return { text: rendered?.text ?? '', diagnostics: [...diagnostics, ...problems.diagnostics()] };
}

/** A template with its placeholders as written. Whoever fills them may know other names, so none is a mistake. */
export function unfilledTemplate(template: Template): TemplateText {
  const { built, diagnostics } = compileTemplate(template, []);
  return {
    text: built?.prompt.text ?? '',
    diagnostics: diagnostics.filter(({ code }) => !code.startsWith('placeholder-')),
  };
}
