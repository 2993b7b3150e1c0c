import type { Agent } from "promptc/runtime";

export type Values = {};

export type Flags = {
  "has_git"?: boolean;
  "has_agent_md"?: boolean;
  "has_hooks"?: boolean;
  "has_lsp"?: boolean;
  "has_mcp"?: boolean;
  "has_vision"?: boolean;
  "model"?: "claude" | "gpt-5" | "kimi-k2";
};

declare const agent: Agent<Values, Flags>;
export default agent;
