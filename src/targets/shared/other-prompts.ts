// Prompts that a runtime reads and that have no target of their own.

/** `adopt` and `lint` take these as `markdown`. It matches the end of a path. */
export const OTHER_PROMPTS: RegExp = new RegExp(
  `/(?:${[
    String.raw`[^/]+\.(?:prompt|chatmode)\.md`,
    String.raw`\.claude/output-styles/.+\.md`,
    String.raw`\.gemini/system\.md`,
    String.raw`\.cursor/(?:BUGBOT|commands/.+)\.md`,
    String.raw`\.opencode/commands?/.+\.md`,
    String.raw`\.(?:windsurf/rules|clinerules)/.+\.md`,
    String.raw`\.(?:cursor|windsurf|cline)rules`,
  ].join('|')})$`,
);

/** The hidden folders of such prompts that no target writes into. */
export const OTHER_FOLDERS: readonly string[] = ['.windsurf', '.clinerules'];

/** These are listed, and left as they are. */
export const GEMINI_COMMAND: RegExp = /\/\.gemini\/commands\/.+\.toml$/;
