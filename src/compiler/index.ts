// The only way into the compiler: the rest of src/ imports this file alone.

// Parsing: fragments, frontmatter, the manifest and tool schemas.
export { frontmatterSchema, NO_FRONTMATTER } from './1-parse/fragment/frontmatter.js';
export {
  findFrontmatter,
  paddedYaml,
  parseLooseYaml,
  reportUnreadBlock,
} from './1-parse/fragment/frontmatter-block.js';
export { COMMENT_OPENER, NOTE_OPENER } from './1-parse/fragment/openers.js';
export { parseFragment, parseSnippet } from './1-parse/fragment/parse.js';
export { findOwnNodes, hiddenTagTest } from './1-parse/fragment/scan.js';
export { JINJA_FILE } from './1-parse/fragment/scan-jinja.js';
export { BUILT_IN_PLACEHOLDERS, offeredPlaceholders, VOLATILE_PLACEHOLDERS } from './1-parse/manifest/built-ins.js';
export { flagValueOf, readFlags } from './1-parse/manifest/flags.js';
export { readPlaceholders } from './1-parse/manifest/placeholders.js';
export { readManifest } from './1-parse/manifest/read-manifest.js';
export { AGENT_NAME, editorSchema } from './1-parse/manifest/schema.js';
export { standaloneManifest } from './1-parse/manifest/standalone.js';
export { TYPE_NAMES } from './1-parse/manifest/value-types.js';
export { markdownParser, treeOf } from './1-parse/mdast.js';
export { sectionKey, sectionOfFile } from './1-parse/section-name.js';
export { schemaTree } from './1-parse/tools/input-schema.js';
// Linking: what a name or a path refers to.
export { TOOL_LIST } from './2-link/conditions.js';
export { defaultOf } from './2-link/defaults.js';
export { fillSettings } from './2-link/fill-settings.js';
export { includedName } from './2-link/mentioned.js';
export { recognize, type Vocabulary, vocabularyOf } from './2-link/recognize.js';
export { isLiveExpression, mayBeMeantToRun, nameDeclaredInTag, recognizeForeign } from './2-link/recognize-foreign.js';
export { FRAGMENT_EXTENSION, normalizeName, SourceTree } from './2-link/source-tree.js';
// Expanding: the text of each fragment.
export { fenceLeftOpen } from './3-expand/fragments.js';
export { typeOfLoop } from './3-expand/logic/loop-variable.js';
// Emitting: what targets and reports build on.
export { reservedFor } from './4-emit/budgets.js';
export { compiledPromptOf } from './4-emit/compiled-prompt.js';
export { inCase, valuesInTarget } from './4-emit/in-case.js';
export { DataOrigins, jsonSegments } from './4-emit/json.js';
export { givenByCase, settingsOfCase } from './4-emit/rendering/cases.js';
export { filledAgent, outcomesOf } from './4-emit/rendering/filled-agent.js';
export {
  type Given,
  NO_ENVIRONMENT,
  overrideFlags,
  overrideValues,
  readGiven,
  typedSetting,
} from './4-emit/rendering/given.js';
export { forApplication, type Rendering, renderAgent, transcriptOf } from './4-emit/rendering/render-agent.js';
export { traceAgent } from './4-emit/rendering/trace.js';
// Checking: the notes that allow a warning.
export { editToAllow } from './5-check/allow-edit.js';
export { allowancesIn } from './5-check/allowances.js';
export { namesInRequirements } from './5-check/uses.js';
// The whole compilation.
export type { Earlier, SavedAgent } from './6-save/saved-agents.js';
export { type Compilation, type CompileInput, compileProject } from './compile.js';
// The language of tags and expressions.
export { literalOf, nodesIn, placeholdersNeededBy, placeholdersReadBy, substitute } from './language/exprs.js';
export { FILTERS_LEFT_OUT } from './language/filters.js';
export { DEFAULT_JINJA, type JinjaSettings, lexTag, lexTemplate, type Piece } from './language/lex.js';
export { CALLABLES, callableOf, isOwnMethod } from './language/operations.js';
export { parsePrint, parseTag } from './language/parse-tag.js';
export { type Signature, spellSignature } from './language/signature.js';
export { spellExpr, spellTest } from './language/spell.js';
export { childrenOf, namesIn, type Syntax, textLiteral } from './language/syntax.js';
export { fieldNamesOf, itemTypeOf, kindOf, spellType, typeAt, valueTypeOf } from './language/types.js';
// The model that the phases, the targets and the rules share. All of it is open to them.
export * from './model/advice.js';
export * from './model/agent.js';
export * from './model/built-agent.js';
export * from './model/conditions.js';
export * from './model/flag-space.js';
export * from './model/fragment.js';
export * from './model/logic.js';
export * from './model/manifest.js';
export * from './model/output.js';
export * from './model/project.js';
export * from './model/rule.js';
export * from './model/runtime-facts.js';
export * from './model/segments.js';
export * from './model/spellings.js';
export * from './model/subjects.js';
export * from './model/target.js';
export * from './model/target-traits.js';
export * from './model/tokenizer-name.js';
export * from './model/tree.js';
// Counting tokens.
export { firstPlaceholder, tokensBefore } from './tokens/prefix.js';
export { RankTable } from './tokens/rank-table.js';
export { createTokenizer } from './tokens/tokenizer.js';
