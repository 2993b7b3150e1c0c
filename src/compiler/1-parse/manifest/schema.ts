import * as v from 'valibot';
import { ALLOWABLE_ERRORS, WARNINGS } from '../../../base/codes.js';
import {
  anything,
  byKey,
  choice,
  either,
  filePath,
  filledText,
  globList,
  keyed,
  matching,
  named,
  oneOrMany,
  optional,
  required,
  type Schema,
  text,
  wholeNumber,
  yesOrNo,
} from '../../../base/yaml/shapes.js';
import { allowableCodesOf, type Extensions, type Rule } from '../../model/rule.js';
import { RUNTIME_NAMES } from '../../model/runtime-facts.js';
import { SPELLINGS } from '../../model/spellings.js';
import { type Options, schemasOf } from '../../model/target-traits.js';
import { TOKENIZER_NAMES } from '../../model/tokenizer-name.js';
import { conditionKeys } from './requirements.js';

type Known = Pick<Extensions, 'targets' | 'rules'>;

export const AGENT_NAME = /^[A-Za-z0-9][A-Za-z0-9._-]*$/;

const agentNames = {
  pattern: AGENT_NAME,
  rule: 'use letters, digits, `.`, `_` and `-`, starting with a letter or digit',
};
const placeholderNames = { pattern: /^[A-Za-z_][A-Za-z0-9_]*$/, rule: 'use letters, digits and `_`, as in TICKET_ID' };
const toolNames = { pattern: /^[a-zA-Z0-9_-]{1,64}$/, rule: 'use 1 to 64 letters, digits, `_` and `-`' };
const flagNames = {
  pattern: /^(?!tool$|target$)[A-Za-z_][A-Za-z0-9_.-]*$/,
  rule: 'use letters, digits, `.`, `_` and `-`; `tool` and `target` are built in',
};

const texts = oneOrMany(filledText);
const listItem = either('text or a map', { scalar: text, map: named(text, placeholderNames) });
const vars = named(v.nullable(either('text or a list', { scalar: text, list: v.array(listItem) })), placeholderNames);

const placeholder = keyed({
  description: optional(text, 'What the value is. Editors show it.'),
  default: optional(
    either('a value, `[]` or `{}`', {
      scalar: text,
      list: v.pipe(v.array(anything), v.maxLength(0, 'the default of a list can only be `[]`')),
      map: keyed({}, 'the default of a map can only be `{}`'),
    }),
    'Used when no value is given, and by targets that have no such variable.',
  ),
  maxTokens: optional(wholeNumber(1), 'Reserved in budgets. A longer value is cut at run time.'),
  type: optional(
    anything,
    'string, number, boolean or any; a list, as in `[string]`; a record, as in `{ name: string, "email?": string }`; or a map, as in `{ "*": string }`.',
  ),
  optional: optional(yesOrNo, 'Let a value that has a `type` be absent or null.'),
  list: optional(
    either('true or a list of fields', {
      scalar: yesOrNo,
      list: v.array(matching(/^[A-Za-z_]\w*\??$/, "a field's name, with `?` if it is optional")),
    }),
    'Make it a list: `true` for strings, or the fields of its records.',
  ),
  as: optional(filledText, 'Make this another name for a built-in.'),
});
const placeholders = named(v.nullable(placeholder), placeholderNames);

const sourceFile = required(filePath, 'A file, relative to `sources`.');

const entryKeys = {
  path: required(filePath, 'A file or a glob, relative to `sources`.'),
  ...conditionKeys,
  optional: optional(yesOrNo, 'Allow the path or glob to match nothing.'),
  title: optional(filledText, 'Put this level 2 heading above the entry.'),
  headingOffset: optional(wholeNumber(-5), 'Make its headings this many levels deeper.'),
  cacheBreak: optional(yesOrNo, 'End the cacheable prefix after this entry.'),
  before: optional(filledText, 'The path or section of an earlier entry to go before.'),
  after: optional(filledText, 'The path or section of an earlier entry to go after.'),
  replace: optional(filledText, 'The path or section of an earlier entry to stand in for.'),
};
const entry = either('a path or a map', { scalar: filePath, map: keyed(entryKeys) });
const appendedEntry = either('a path or a map', {
  scalar: filePath,
  map: keyed({
    ...entryKeys,
    agents: optional(texts, 'Names or globs of the agents that get it. The default is all.'),
  }),
});

const reference = keyed({ name: required(filledText, 'The name under which it is declared.'), ...conditionKeys });
const references = oneOrMany(either('a name or a map', { scalar: filledText, map: reference }));

const templateKeys = { path: sourceFile, budget: optional(wholeNumber(0), 'The most tokens that it may have.') };
const ownTemplates = named(
  v.nullable(either('a path or a map', { scalar: filePath, map: keyed({ ...templateKeys, ...conditionKeys }) })),
  agentNames,
);
const templates = oneOrMany(
  either('a name or a map', { scalar: filledText, map: byKey('name', reference, ownTemplates) }),
);

const message = keyed({
  user: optional(filePath, "The file that holds a user's turn."),
  assistant: optional(filePath, "The file that holds an assistant's turn. As the last message, it is a prefill."),
  ...conditionKeys,
});

const promptCase = keyed({
  values: optional(
    either('a path or a map', { scalar: filePath, map: named(anything) }),
    'A value for each placeholder: a map, or a JSON file relative to `sources`.',
  ),
  flags: optional(named(v.nullable(text)), 'Its values for run-time flags.'),
  template: optional(filledText, 'Render this template, in place of the system prompt and the messages.'),
});

function levelsSchema(rules: readonly Rule[]): Schema {
  const level = choice(['off', 'warning', 'error']);
  const summaries = new Map([
    ...Object.entries({ ...ALLOWABLE_ERRORS, ...WARNINGS }),
    ...rules.map(({ code, summary }) => [code, summary] as const),
  ]);
  const levels = Object.fromEntries(
    allowableCodesOf(rules).map((code) => [code, optional(level, summaries.get(code))]),
  );
  return keyed(levels, 'most errors cannot be turned off; the codes that can are');
}

function targetsSchema({ targets }: Known, targetOptions: (options: Options) => Schema): Schema {
  const targetName = choice([...targets.keys()]);
  const optionsByTarget = [...targets].map(([name, target]) => [
    name,
    optional(targetOptions(target.options), `Writes \`${target.defaultPath('<agent>')}\` by default.`),
  ]);
  return either('a list of targets or a map', {
    scalar: targetName,
    list: v.array(targetName),
    map: keyed(Object.fromEntries(optionsByTarget)),
  });
}

function agentSchema(targets: Schema, rules: readonly Rule[]): Schema {
  return keyed({
    extends: optional(filledText, 'The agent to inherit from.'),
    abstract: optional(yesOrNo, 'Only inherited from, never built.'),
    description: optional(text, 'What the agent is for. Targets pass it to their runtime.'),
    source: optional(
      either('a path or a map', {
        scalar: filePath,
        map: keyed({
          path: sourceFile,
          literal: optional(texts, 'Texts that only look like syntax, and stay as they are.'),
        }),
      }),
      "The first fragment. Its frontmatter holds the first target's settings, and is written as typed.",
    ),
    globs: optional(globList, 'The files that it applies to. Each target writes them as its runtime spells them.'),
    fragments: optional(oneOrMany(entry), 'Paths and globs, relative to `sources`, in output order.'),
    omit: optional(texts, 'Paths, globs or sections to leave out.'),
    vars: optional(vars, 'Values filled in at build time.'),
    placeholders: optional(placeholders, "This agent's own run-time values, beside the manifest's."),
    flags: optional(named(v.nullable(text)), "This agent's values for declared flags."),
    tools: optional(references, 'The declared tools that this agent has.'),
    reminders: optional(references, 'The declared reminders that this agent has.'),
    templates: optional(templates, 'The names of declared templates, or a map of its own from name to file.'),
    messages: optional(oneOrMany(message), 'The turns that follow the system prompt, in order.'),
    cases: optional(
      named(v.nullable(promptCase), agentNames),
      'Sets of values. The build renders each to <outDir>/<agent>/cases/NAME.md.',
    ),
    sections: optional(texts, 'Section names in the order required. `name?` may be absent.'),
    strictSections: optional(yesOrNo, 'Refuse a fragment that holds no listed section.'),
    budget: optional(
      either('a number or a map', { scalar: wholeNumber(0), map: named(v.nullable(wholeNumber(0))) }),
      'The most tokens allowed: a total, or a map of `total` and categories.',
    ),
    rules: optional(levelsSchema(rules), "Levels for this agent's warnings."),
    separator: optional(text, 'What goes between fragments. The default is a blank line.'),
    syntax: optional(choice(['jinja']), 'Read its fragments as Jinja templates, whatever their names.'),
    trim: optional(yesOrNo, 'Drop the blank lines around each fragment. The default is true.'),
    spelling: optional(choice(SPELLINGS), 'Write every run-time placeholder this way.'),
    targets: optional(targets, 'The runtimes to write files for, each with its options.'),
  });
}

function projectSchema(targets: Schema, rules: readonly Rule[]): Schema {
  const agent = agentSchema(targets, rules);
  const mirror = keyed({
    from: required(oneOrMany(filePath), 'Paths and globs of the sources, from `root`. `!` leaves some out.'),
    targets: required(targets, "The runtimes to write copies for. In a `path`, `*` is the source's name."),
    rules: optional(levelsSchema(rules), "Levels for this mirror's warnings."),
  });
  const count = wholeNumber(1);
  const trigger = keyed({
    failedToolCalls: optional(count, 'Due when this many tool calls in a row have failed.'),
    repeatedToolCalls: optional(count, 'Due when this many calls in a row have the same tool and input.'),
    tokensOver: optional(count, 'Due when the request, with system prompt and tools, has more tokens than this.'),
    beforeTool: optional(texts, 'Due when the newest reply calls one of these tools.'),
    everyTurns: optional(count, 'Due each time that this many more turns have passed.'),
  });
  const flag = either('a value or a map', {
    scalar: text,
    map: keyed({
      default: optional(text, 'Its value unless an agent sets it. The default is false, or the first of `values`.'),
      description: optional(text, 'What the flag means, for those who read the manifest.'),
      values: optional(texts, 'The values that a string flag may take.'),
      runtime: optional(yesOrNo, 'Leave the choice to the application, through the `module` target.'),
    }),
  });
  const tool = either('a path or a map', {
    scalar: filePath,
    map: keyed({
      description: required(filePath, 'The file that describes the tool to the model.'),
      schema: optional(filePath, 'A JSON Schema file for its input.'),
    }),
  });
  const reminder = either('a path or a map', {
    scalar: filePath,
    map: keyed({
      path: sourceFile,
      trigger: optional(trigger, 'When it is due. Without one it is asked for by name.'),
    }),
  });
  return keyed({
    version: optional(
      v.picklist([1, 2], 'this promptc does not know that `version`\nremove the key, or upgrade promptc'),
      'Has no effect, and can be left out.',
    ),
    sources: optional(
      oneOrMany(filePath),
      "The fragments' folder, or layers of them: a later layer's file replaces the same path. `npm:NAME` is a package.",
    ),
    outDir: optional(filePath, 'Where system_prompt.md files go. The default is dist. null writes none.'),
    lock: optional(
      choice(['full', 'paths']),
      'With `paths` the lock lists only the outputs, so that branches merge. The default is `full`.',
    ),
    root: optional(filePath, "Where targets' files go. The default is the manifest's folder."),
    vars: optional(vars, 'Values filled in at build time.'),
    placeholders: optional(placeholders, 'Names left in the output, for run time.'),
    literal: optional(texts, 'Names that are never placeholders.'),
    logic: optional(
      choice(['prose', 'everywhere']),
      'With `everywhere`, tags and includes are live in code fences and spans too. The default is `prose`.',
    ),
    jinja: optional(
      keyed({
        trimBlocks: optional(yesOrNo, "Jinja2's trim_blocks: drop the line end after a tag."),
        lstripBlocks: optional(yesOrNo, "Jinja2's lstrip_blocks: drop the indentation before a tag."),
      }),
      'How white space is read in .j2, .jinja and .jinja2 files.',
    ),
    filters: optional(
      oneOrMany(matching(placeholderNames.pattern, "a filter's name")),
      "The application's own filters, from text to text. `render` asks for a function for each.",
    ),
    flags: optional(named(flag, flagNames), 'Switches for `when` and `unless`.'),
    rules: optional(levelsSchema(rules), 'Levels for warnings.'),
    tokenizer: optional(choice(TOKENIZER_NAMES), 'How tokens are counted. The default is o200k_base.'),
    tools: optional(named(tool, toolNames), 'Tool definitions, kept apart from the system prompt.'),
    reminders: optional(named(reminder, agentNames), 'Text to add during a conversation.'),
    templates: optional(
      named(either('a path or a map', { scalar: filePath, map: keyed(templateKeys) }), agentNames),
      'Text that is not a system prompt, such as a task or an error message.',
    ),
    append: optional(oneOrMany(appendedEntry), 'Fragments to add to the end of every agent.'),
    runtimes: optional(
      oneOrMany(choice(RUNTIME_NAMES)),
      'The runtimes that `context` and `lint` answer for. The default is those that the repository shows signs of.',
    ),
    context: optional(
      keyed({ budget: optional(wholeNumber(0), 'The most tokens that a runtime may load at start, in any folder.') }),
      'What `lint` holds the runtimes to.',
    ),
    mirrors: optional(oneOrMany(mirror), 'Files that stay where they are, and are copied for other runtimes.'),
    agents: optional(named(v.nullable(agent), agentNames), 'The prompts to build, by name.'),
  });
}

/** Targets' options are left open here: they are checked after inheritance, as `target-invalid`. */
export function manifestSchema(known: Known): Schema {
  return projectSchema(
    targetsSchema(known, () => named(anything)),
    known.rules,
  );
}

/** For schema.json, where editors should know the targets' options too. */
export function editorSchema(known: Known): Schema {
  return projectSchema(
    targetsSchema(known, (options) => keyed(schemasOf(options))),
    known.rules,
  );
}
