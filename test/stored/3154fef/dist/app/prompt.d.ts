import type { Agent } from "promptc/runtime";

export type Values = { TICKET?: string } &
  ({ CWD: string } | { KIMI_WORK_DIR: string } | { FOLDER: string });

export type Flags = {
  "has_git"?: boolean;
  "has_agent_md"?: boolean;
  "has_hooks"?: boolean;
  "role"?: "admin" | "guest";
};

declare const agent: Agent<Values, Flags>;
export default agent;
