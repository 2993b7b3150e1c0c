import type { Problem } from '../../base/diagnostic.js';
import { MAX_CHAIN_DEPTH, MAX_SEGMENTS } from '../../base/limits.js';
import type { Data } from '../../targets/shared/reading.js';
import type { ExistingProject } from '../place/existing-project.js';
import { Inference } from './infer.js';
import { typeOfShapes } from './shape.js';
import type { Template, Templates } from './templates.js';

/** What the manifest must say for one template. */
export interface Declarations {
  readonly placeholders: ReadonlyMap<string, Data>;
  readonly filters: readonly string[];
  /** What the application must do differently, if it renders the template with promptc. */
  readonly warnings: readonly Problem[];
}

function inferenceOf(template: Template, templates: Templates): Inference {
  const chain = [template];
  let includes = 0;
  const inference = new Inference((path, visit) => {
    const included = templates.includedBy(template, path);
    // The compiler reports a circle, and includes that multiply.
    if (!included || chain.includes(included) || chain.length > MAX_CHAIN_DEPTH || ++includes > MAX_SEGMENTS / 100)
      return;
    chain.push(included);
    visit(included.fragment.tree.children);
    chain.pop();
  });
  inference.visit(template.fragment.tree.children, new Map());
  return inference;
}

export function declarationsFor(template: Template, templates: Templates, existing: ExistingProject): Declarations {
  const { values, filters, methods } = inferenceOf(template, templates);
  const warnings = [...new Map(methods.map((method) => [method.value, method])).values()].map(
    ({ value: name, at }): Problem => ({
      code: 'import-incomplete',
      at,
      message: `a template cannot run your code, so \`${name}()\` reads a field of that name`,
      help: `if you render with promptc, pass the method's result as the field \`${name}\``,
    }),
  );
  // A flag of the project is given to `render` among the values, like any other.
  const own = [...values].filter(([name]) => /^[A-Za-z_]\w*$/.test(name) && !existing.flags.has(name));
  const placeholders = own.map(([name, shape]): [string, Data] => [
    name,
    { type: typeOfShapes([shape]), ...(shape.isTested && { optional: true }) },
  ]);
  return { placeholders: new Map(placeholders), filters: [...filters], warnings };
}

/** For a template whose uses of a value contradict the type that was inferred from them. */
export function withoutTypes(declarations: Declarations): Declarations {
  const placeholders = [...declarations.placeholders].map(([name, own]): [string, Data] => [
    name,
    { ...own, type: 'any' },
  ]);
  return { ...declarations, placeholders: new Map(placeholders) };
}
