// Reading the manifest, fragments, tags and expressions, without compiling a project.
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
export { TOOL_LIST } from './2-link/conditions.js';
export { includedName } from './2-link/mentioned.js';
export { recognize, type Vocabulary, vocabularyOf } from './2-link/recognize.js';
export { isLiveExpression, mayBeMeantToRun, nameDeclaredInTag, recognizeForeign } from './2-link/recognize-foreign.js';
export { typeOfLoop } from './3-expand/logic/loop-variable.js';
export { literalOf, nodesIn, placeholdersNeededBy, placeholdersReadBy, substitute } from './language/exprs.js';
export { FILTERS_LEFT_OUT } from './language/filters.js';
export { DEFAULT_JINJA, type JinjaSettings, lexTag, lexTemplate, type Piece } from './language/lex.js';
export { CALLABLES, callableOf, isOwnMethod } from './language/operations.js';
export { parsePrint, parseTag } from './language/parse-tag.js';
export { type Signature, spellSignature } from './language/signature.js';
export { spellExpr, spellTest } from './language/spell.js';
export { childrenOf, namesIn, type Syntax, textLiteral } from './language/syntax.js';
export { fieldNamesOf, itemTypeOf, kindOf, spellType, typeAt, valueTypeOf } from './language/types.js';
