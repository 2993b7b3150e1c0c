import type { AgentV2 } from "promptc/runtime";

export type Values = { TICKET?: string } &
  { OS?: string; KIMI_OS?: string } &
  { SKILLS?: readonly { "name": string; "path"?: string }[] } &
  { NOTES?: readonly string[] };

export type Flags = {
  "has_git"?: boolean;
  "has_agent_md"?: boolean;
  "has_hooks"?: boolean;
};

export type Templates = {
  "task": { TICKET?: string } &
    ({ CWD: string } | { KIMI_WORK_DIR: string });
};

declare const agent: AgentV2<Values, Flags, Templates>;
export default agent;
