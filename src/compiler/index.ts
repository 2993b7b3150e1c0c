export { NO_FRONTMATTER } from './1-parse/fragment/frontmatter.js';
export {
  findFrontmatter,
  paddedYaml,
  parseLooseYaml,
  reportUnreadBlock,
} from './1-parse/fragment/frontmatter-block.js';
export { type Candidate, findMarks, JINJA_RAW_CLOSER, JINJA_RAW_OPENER, type Mark } from './1-parse/fragment/marks.js';
export { parseSnippet } from './1-parse/fragment/parse.js';
export { flagValueOf } from './1-parse/manifest/flags.js';
export { readPlaceholders } from './1-parse/manifest/placeholders.js';
export { AGENT_NAME } from './1-parse/manifest/schema.js';
export { markdownParser, treeOf } from './1-parse/mdast.js';
export { Destinations, type PlacedTarget } from './2-link/destinations.js';
export type { ListedFragment } from './2-link/link.js';
export { FRAGMENT_EXTENSION, normalizeName } from './2-link/source-tree.js';
export type { ReadFragment } from './2-link/sources.js';
export type { Attachment } from './3-expand/attach.js';
export type { ExpandedFragment, MappedText } from './3-expand/fragments.js';
export { type Reading, recognize, type Vocabulary } from './3-expand/recognize.js';
export { compiledPromptOf } from './4-emit/compiled-prompt.js';
export { type AgentText, type Emitted, emit, forTarget, type Output, refuseJinja } from './4-emit/emit.js';
export { fold, type Prompt, tokensOf, weigh } from './4-emit/fold.js';
export { DataOrigins, inJsonString, jsonSegments } from './4-emit/json.js';
export { costsOf, measureBudgets, reservedFor } from './5-check/budgets.js';
export { type Compilation, type CompileInput, compileProject } from './compile.js';
export type { BuiltAgent, Project } from './compile-agent.js';
export { Memo } from './memo.js';
export { BUILT_IN_PLACEHOLDERS } from './model/built-ins.js';
export { any, type Case, describeCase, flagsIn, NO_TARGET, not, TARGET, type When } from './model/conditions.js';
export { FlagSpace } from './model/flag-space.js';
export type { AgentSpec, Manifest, Placeholder } from './model/manifest.js';
export { sectionKey, sectionOfFile } from './model/section-name.js';
export { escapeMatches, generated, type Segment, SourceMap, withoutBlankLines } from './model/segments.js';
export { spell } from './model/spellings.js';
export type { Option, Options, Target, TargetContext } from './model/target.js';
export { firstPlaceholder, placeholdersIn, tokensBefore } from './tokens/prefix.js';
export { RankTable } from './tokens/rank-table.js';
export { type CountTokens, createTokenizer, type TokenizerName } from './tokens/tokenizer.js';
