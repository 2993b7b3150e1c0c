import type { Agent } from "promptc/runtime";

export type Values = {
  CWD?: string;
  KIMI_WORK_DIR?: string;
  OS?: string;
  KIMI_OS?: string;
  USER_INSTRUCTIONS?: string;
  KIMI_AGENTS_MD?: string;
  DATE?: string;
  KIMI_NOW?: string;
  GIT_STATUS?: string;
};

export type Flags = {
  "has_git"?: boolean;
  "has_lsp"?: boolean;
  "has_hooks"?: boolean;
  "has_mcp"?: boolean;
  "has_vision"?: boolean;
  "model"?: "claude" | `gpt-${string}` | `kimi-${string}`;
};

export type Templates = {};

declare const agent: Agent<Values, Flags, Templates>;
export default agent;
