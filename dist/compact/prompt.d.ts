import type { Agent } from "promptc/runtime";

export type Values = {};

export type Flags = {
  "model"?: "claude" | `gpt-${string}` | `kimi-${string}`;
};

export type Templates = {};

declare const agent: Agent<Values, Flags, Templates>;
export default agent;
