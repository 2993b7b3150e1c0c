import type { Problem } from '../../base/diagnostic.js';
import type { Located, Span } from '../../base/source-file.js';
import type { Scalar } from '../../runtime/expr/expr.js';

export interface LiteralSyntax {
  readonly type: 'literal';
  readonly value: Scalar;
  readonly at: Span;
}

export interface NameSyntax {
  readonly type: 'name';
  readonly name: string;
  readonly at: Span;
}

/** An operator such as `+` or `get`, a filter such as `|trim`, a method such as `.items`, or a test such as `is none`. */
export interface AppliedSyntax {
  readonly type: 'applied';
  readonly op: string;
  readonly args: readonly Syntax[];
  /** The arguments that are given by name. */
  readonly named: readonly { readonly name: Located<string>; readonly value: Syntax }[];
  readonly at: Span;
  /** The operator or the name alone. */
  readonly opAt: Span;
}

/** An expression as it is written. Resolving its names makes an `Expr` of it. */
export type Syntax = LiteralSyntax | NameSyntax | AppliedSyntax;

/** A mistake in a tag or an expression. It ends the reading of that one. */
export class TagError {
  readonly problem: Problem;

  constructor(
    at: Span,
    message: string,
    help: string | Pick<Problem, 'help' | 'fix'>,
    code: Problem['code'] = 'tag-invalid',
  ) {
    this.problem = { code, at, message, ...(typeof help === 'string' ? { help } : help) };
  }
}

export function childrenOf(syntax: Syntax): readonly Syntax[] {
  return syntax.type === 'applied' ? [...syntax.args, ...syntax.named.map(({ value }) => value)] : [];
}

/** The names that an expression reads, in the order of the text. */
export function namesIn(syntax: Syntax): NameSyntax[] {
  if (syntax.type === 'name') return [syntax];
  return childrenOf(syntax)
    .flatMap(namesIn)
    .sort((a, b) => a.at.start - b.at.start);
}

export function textLiteral(syntax: Syntax | undefined): Located<string> | undefined {
  return syntax?.type === 'literal' && typeof syntax.value === 'string'
    ? { value: syntax.value, at: syntax.at }
    : undefined;
}
