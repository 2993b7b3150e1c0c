import { textOf } from '../../base/source-file.js';
import type { CompileQuery } from '../1-parse/inputs.js';
import { MANIFEST } from '../1-parse/parse-files.js';
import { variableFor } from '../2-link/conditions.js';
import { recognize, type Vocabulary, vocabularyOf } from '../2-link/recognize.js';
import type { Fragment } from '../model/fragment.js';
import type { AgentSpec, Manifest } from '../model/manifest.js';
import { trimmedText } from '../model/segments.js';
import { ownNodesOf } from '../model/tree.js';
import { SegmentWriter } from './segment-writer.js';
import type { Expansion } from './walk.js';

/** A text with more is left to each agent's own expansion, which holds the agent to the limits. */
const MOST_NODES = 100;

const NO_INCLUDES: Expansion['includes'] = new Map();

/** Stands for an agent that has every agent's vars. Where no var touches a text for it, none does for a real agent. */
const ANY_AGENT: CompileQuery<Manifest, Pick<AgentSpec, 'vars'> & { readonly vocabulary: Vocabulary }> = {
  compute(manifest) {
    const maps = new Set(manifest.agents.map(({ vars }) => vars));
    const vars = new Map([...maps].flatMap((map) => [...map]));
    return { vars, vocabulary: vocabularyOf({ vars }, manifest) };
  },
};

/**
 * The expansion of a text that holds nothing but notes and run-time placeholders, as they are typed. It is the same in
 * every agent, so agents share it. For any other text it is undefined.
 */
export const FIXED_TEXT: CompileQuery<Fragment, Expansion | undefined> = {
  compute(fragment, run) {
    const { tree, spanOf } = fragment;
    const manifest = run.ask(MANIFEST, '');
    const nodes = ownNodesOf(tree);
    if (!manifest || tree.openFence || nodes.length > MOST_NODES) return undefined;
    const anyAgent = run.ask(ANY_AGENT, manifest);
    const writer = new SegmentWriter(fragment, { segments: 0 }, tree.start);
    for (const node of nodes) {
      if (node.type === 'note') writer.replace(node, []);
      else if (node.type !== 'placeholder' || node.isEscaped) return undefined;
      else if (!manifest.literal.has(node.name)) {
        const { name } = node;
        const { kind } = recognize(node, anyAgent.vocabulary);
        if (kind === 'text') continue;
        const placeholder = kind === 'placeholder' ? manifest.placeholders.get(name) : undefined;
        if (!placeholder || placeholder.list || variableFor(name, anyAgent, manifest)) return undefined;
        writer.replace(node, [{ kind: 'placeholder', text: textOf(node), origin: spanOf(node), name, placeholder }]);
      }
    }
    const segments = writer.finish(tree.end);
    const trimmed = trimmedText(segments);
    return { segments, trimmed, openFence: undefined, includes: NO_INCLUDES, branches: [], height: 0 };
  },
};
