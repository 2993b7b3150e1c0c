// Follows an expression to the declaration of the value that it gives. A text that has errors is followed too.
import type { Located } from '../../base/source-file.js';
import {
  callableOf,
  fieldNamesOf,
  itemTypeOf,
  kindOf,
  type Syntax,
  textLiteral,
  typeAt,
  typeOfLoop,
  valueTypeOf,
} from '../../compiler/syntax.js';
import { isListType, type ValueType } from '../../runtime/value-type.js';

/** A value, or a part of one. */
export interface Place {
  /** Its name and the fields that lead to it, as in `user.teams`. Lists and maps add nothing. */
  readonly path: string;
  readonly type: ValueType;
}

export interface PathVisitor {
  name(name: Located<string>): Place | undefined;
  /** `holder` declares the field. */
  field?(field: Located<string>, holder: Place, type: ValueType): void;
  applied?(syntax: Extract<Syntax, { type: 'applied' }>): void;
}

function fieldOf(holder: Place | undefined, field: Located<string>, visitor: PathVisitor): Place | undefined {
  const type = holder && typeAt(holder.type, field.value);
  if (!holder || !type) return undefined;
  if (!fieldNamesOf(holder.type).includes(field.value)) return { ...holder, type };
  visitor.field?.(field, holder, type);
  return { path: `${holder.path}.${field.value}`, type };
}

export function itemOf(list: Place | undefined): Place | undefined {
  return list && { ...list, type: itemTypeOf(list.type) };
}

/** What each of a loop's or a `set`'s names stands for. */
export function partsOf(whole: Place | undefined, count: number): (Place | undefined)[] {
  if (count === 1 || !whole) return [whole];
  const { type } = whole;
  return Array.from({ length: count }, (_, index) => ({
    ...whole,
    type: (isListType(type) && typeAt(type, index)) || 'any',
  }));
}

export function loopVariable(item: Place | undefined): Place {
  return { path: 'loop', type: typeOfLoop(item?.type ?? 'any') };
}

export function follow(syntax: Syntax, visitor: PathVisitor): Place | undefined {
  if (syntax.type === 'literal') return undefined;
  if (syntax.type === 'name') return visitor.name({ value: syntax.name, at: syntax.at });
  visitor.applied?.(syntax);
  const { op, args, named, opAt } = syntax;
  const [input, second, third] = args.map((arg) => follow(arg, visitor));
  for (const { value } of named) follow(value, visitor);
  const key = textLiteral(args[1]);
  if (key && (op === 'get' || op === '.get')) return fieldOf(input, key, visitor);
  if (op === 'get')
    return input && kindOf(input.type) === 'map' ? { ...input, type: valueTypeOf(input.type) } : itemOf(input);
  if (op === 'if') return second ?? third;
  if (op === 'slice' || op === 'or') return input;
  const asked = op === 'in' ? textLiteral(args[0]) : undefined;
  if (asked && second && kindOf(second.type) === 'map') fieldOf(second, asked, visitor);

  const { noun, name = '', signature } = callableOf(op) ?? {};
  if (!signature) return noun === 'method' ? fieldOf(input, { value: name, at: opAt }, visitor) : undefined;
  const index = signature.parameters?.findIndex((parameter) => parameter.name === 'attribute') ?? -1;
  const written =
    named.find((each) => each.name.value === 'attribute')?.value ?? (index < 0 ? undefined : args[index + 1]);
  const attribute = textLiteral(written);
  const item = attribute
    ? attribute.value
        .split('.')
        .reduce((holder: Place | undefined, value) => fieldOf(holder, { ...attribute, value }, visitor), itemOf(input))
    : itemOf(input);
  const { result } = signature;
  const source = op === '|map' ? item : input;
  return (
    source &&
    input && { ...source, type: typeof result === 'function' ? result(input.type, item?.type ?? 'any') : result }
  );
}
