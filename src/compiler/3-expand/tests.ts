import type { Report } from '../../base/diagnostic.js';
import { suggest } from '../../base/suggest.js';
import { type Conditions, TOOL_LIST } from '../2-link/conditions.js';
import { all, any, not, type When } from '../model/conditions.js';
import type { AgentSpec, Flag, Manifest } from '../model/manifest.js';
import { ABSENT, nameOfSubject, TARGET } from '../model/subjects.js';
import type { Test } from '../model/tree.js';
import { ANY_FIELDS, type Item, type List, type Lists, type Scope, unknownField } from './lists.js';

interface TestContext {
  readonly agent: AgentSpec;
  readonly manifest: Manifest;
  readonly conditions: Conditions;
  readonly lists: Lists;
  readonly scope: Scope;
  readonly report: Report;
}

type Comparison = Extract<Test, { readonly name: unknown }>;

function invalid({ name }: Comparison, message: string, help: string, { report }: TestContext): undefined {
  report({ code: 'tag-invalid', at: name.at, message, help });
}

/** `isOneOf` compares with texts, and with `ABSENT`. */
function compare(
  test: Comparison,
  isOneOf: (values: readonly string[]) => When,
  context: TestContext,
): When | undefined {
  if (test.type === 'equals') return isOneOf(test.values.map(({ value }) => value));
  if (test.type !== 'contains') return not(isOneOf(test.type === 'defined' ? [ABSENT] : [ABSENT, '']));
  return invalid(
    test,
    `\`${test.name.value}\` is not a list`,
    `to compare it, write \`${test.name.value} == "${test.value.value}"\``,
    context,
  );
}

function testItem(test: Comparison, item: Item, field: string | undefined, context: TestContext): When | undefined {
  const problem = unknownField(test.name, field, item);
  if (!problem) return compare(test, (values) => item.isOneOf(field, values), context);
  context.report(problem);
  return undefined;
}

function testLoop(test: Comparison, field: string | undefined, context: TestContext): When | undefined {
  const item = [...context.scope.values()].at(-1);
  if (!item) return invalid(test, '`loop` stands outside any loop', 'put the test inside a `{% for %}`', context);
  if (test.type === 'truthy' && (field === 'first' || field === 'last')) return item[field];
  const help = suggest(test.name.value, ['loop.first', 'loop.last'], 'a loop has `loop.first` and `loop.last`');
  return invalid(test, `\`${test.name.value}\` cannot be tested like this`, help, context);
}

function testList(test: Comparison, { fields, items, placeholder }: List, context: TestContext): When | undefined {
  const { conditions } = context;
  const { value: name } = test.name;
  if (test.type === 'equals') return invalid(test, `\`${name}\` is a list`, `write \`"text" in ${name}\``, context);
  if (test.type !== 'contains') {
    if (placeholder) return compare(test, (values) => conditions.isOneOf(test.name, values) ?? false, context);
    return test.type === 'defined' || any(items.map(({ when }) => when));
  }
  const { value: text } = test.value;
  if (name === TOOL_LIST && fields && !placeholder) return conditions.hasToolLike([test.value]);
  if (fields && fields !== ANY_FIELDS)
    return invalid(test, `the items of \`${name}\` are records, not text`, 'test a field inside a loop', context);
  if (!placeholder) return items.some(({ item }) => item.isOneOf(undefined, [text]));
  const holdsText = conditions.space.test(nameOfSubject({ list: placeholder.name, has: text }), [true], [false, true]);
  // Without the second test, the checks would try a list that is empty and yet holds the text.
  return all([holdsText, not(conditions.isOneOf(test.name, [ABSENT, '']) ?? false)]);
}

function testFlag(test: Comparison, flag: Flag, context: TestContext): When | undefined {
  const { conditions } = context;
  if (test.type === 'equals') return conditions.flagEquals(test.name.value, test.values);
  if (test.type === 'truthy')
    return conditions.flagIsIn(test.name.value, (flag.values ?? [flag.default]).filter(Boolean));
  return compare(test, () => false, context);
}

function testName(test: Comparison, context: TestContext): When | undefined {
  const { agent, conditions, lists, scope, report } = context;
  const { value: name } = test.name;
  const [head = '', field] = name.split(/\.(.*)/s);
  const item = scope.get(head);
  const flag = agent.flags.get(name);
  if (item) return testItem(test, item, field, context);
  if (flag) return testFlag(test, flag, context);
  if (head === 'loop') return testLoop(test, field, context);
  if (name === TARGET) {
    if (test.type === 'equals') return conditions.hasTargetLike(test.values);
    return invalid(test, '`target` is not true or false', 'write `target == "kimi-cli"`', context);
  }
  const list = lists.find(name);
  if (list) return testList(test, list, context);
  const isAbsent = conditions.isOneOf(test.name, [ABSENT]);
  if (isAbsent === undefined) report(conditions.unknownName(test.name, [...scope.keys()]));
  else if (isAbsent === true && test.type === 'contains') return false;
  else return compare(test, (values) => conditions.isOneOf(test.name, values) ?? false, context);
  return undefined;
}

/** Resolves a tag's test to the same kind of condition as `when` gives. Nothing, if it is faulty. */
export function conditionOfTest(test: Test, context: TestContext): When | undefined {
  if ('name' in test) return testName(test, context);
  const parts = (test.type === 'not' ? [test.test] : test.tests).map((part) => conditionOfTest(part, context));
  const known = parts.filter((part) => part !== undefined);
  if (known.length < parts.length) return undefined;
  return test.type === 'or' ? any(known) : test.type === 'and' ? all(known) : not(all(known));
}
