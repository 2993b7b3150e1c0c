import type { AgentV2 } from "promptc/runtime";

export type Values = {};

export type Flags = {
  "has_git"?: boolean;
  "has_agent_md"?: boolean;
  "has_hooks"?: boolean;
  "model"?: "claude" | `gpt-${string}` | `kimi-${string}`;
};

export type Templates = {};

declare const agent: AgentV2<Values, Flags, Templates>;
export default agent;
