import { dirname, posix, resolve } from 'node:path';
import { relativePath } from '../../base/files/paths.js';
import { formatNumber } from '../../base/wording.js';
import { Field } from '../../base/yaml/field.js';
import { maxBytesOf } from '../../targets/agents-md.js';
import { CLAUDE_CODE_NAME } from '../../targets/claude-code.js';
import { TARGETS } from '../../targets/index.js';
import { KIMI_CODE_NAME } from '../../targets/kimi-code.js';
import { dynamicPartsOf } from '../../targets/skill.js';
import { kebabName } from '../read/names.js';
import type { Original, Runtime, Settings } from '../read/original.js';
import type { Reader } from '../read/reader.js';
import type { PlacedAgent, Placement } from './agents.js';
import type { ExistingProject } from './existing-project.js';

export interface PlaceContext {
  readonly existing: ExistingProject;
  readonly placement: Placement;
  readonly reader: Reader;
}

const NO_OPTIONS = new Field({ kind: 'map', pairs: [], start: 0, end: 0 }, { path: '', text: '' });
const ACCEPTED_NAMES: Readonly<Record<string, RegExp>> = {
  'claude-code': CLAUDE_CODE_NAME,
  'kimi-code': KIMI_CODE_NAME,
};

function warn({ path }: Original, message: string, help: string, { report }: Reader): void {
  report({ code: 'import-incomplete', at: path, message, help });
}

function nameOptions(
  { original, name: agent }: PlacedAgent,
  { target, name, options }: Runtime,
  reader: Reader,
): Settings {
  if (name === undefined || target === 'skill') return {};
  if (ACCEPTED_NAMES[target]?.test(name) ?? true) return name === agent ? {} : { name };
  const help = `it is kept under the target's \`extra\`; remove it there to use \`${kebabName(name)}\``;
  warn(original, `${target} documents no name such as \`${name}\``, help, reader);
  return {
    ...(kebabName(name) === agent ? {} : { name: kebabName(name) }),
    extra: { name, ...(options.extra as Settings | undefined) },
  };
}

/** Subagents' paths lead from the built file to theirs, or to the original of one that is not imported. */
function subagentOptions({ kimi }: Original, builtFile: string, { placement, reader }: PlaceContext): Settings {
  const subagents = (kimi?.subagents ?? []).map(({ name, file, description }) => {
    const path = relativePath(dirname(builtFile), placement.builtAt.get(reader.realPath(file)) ?? file);
    return [name, { path: path.startsWith('../') ? path : `./${path}`, description }];
  });
  return subagents.length ? { subagents: Object.fromEntries(subagents) } : {};
}

function sizeOptions(original: Original, path: string, reader: Reader): Settings {
  const bytes = Buffer.byteLength(original.body.text) + 1;
  const usual = maxBytesOf(NO_OPTIONS, path) ?? bytes;
  if (bytes <= usual) return {};
  const message = `${original.path} is ${formatNumber(bytes)} bytes, and Codex reads only ${formatNumber(usual)} by default`;
  warn(original, message, "`maxBytes` is raised so that it builds; shorten it, or raise Codex's limit too", reader);
  return { maxBytes: Math.ceil(bytes / usual) * usual };
}

function checkSkill(original: Original, path: string, builtFile: string, reader: Reader): void {
  const folder = posix.basename(posix.dirname(path));
  if (folder !== original.name) {
    const message = `a skill is named after its folder, so \`${original.name}\` becomes \`${folder}\``;
    warn(original, message, "to keep the name, change the target's `path`", reader);
  }
  const fileCount = reader.files.list(reader.realPath(dirname(original.file)))?.size ?? 0;
  if (builtFile !== original.file && fileCount > 1)
    warn(
      original,
      "the other files in this skill's folder are not imported",
      `copy them to ${posix.dirname(path)}`,
      reader,
    );
}

/** The options that make the target write the file that the runtime had. */
export function targetOptions(agent: PlacedAgent, runtime: Runtime, context: PlaceContext): Settings {
  const { original, name, path = '' } = agent;
  const { existing, reader } = context;
  const builtFile = resolve(existing.root, path);
  if (runtime.target === 'skill') checkSkill(original, path, builtFile, reader);
  const dynamic = runtime.target === 'skill' ? dynamicPartsOf(original.body.text) : [];
  const { extra, ...naming } = nameOptions(agent, runtime, reader);
  return {
    ...(path === TARGETS.get(runtime.target)?.defaultPath(name) ? {} : { path }),
    ...naming,
    ...(dynamic.length ? { dynamic } : {}),
    ...runtime.options,
    ...(extra ? { extra } : {}),
    ...subagentOptions(original, builtFile, context),
    ...(runtime.target === 'agents-md' ? sizeOptions(original, path, reader) : {}),
  };
}
