import { commonPrefixLength } from '../base/common-text.js';
import { type Diagnostic, errorsIn, type Problem, Refusal, toDiagnostic, unlessRefused } from '../base/diagnostic.js';
import type { TextEdit } from '../base/text-edit.js';
import { listOf } from '../base/wording.js';
import type { Compilation } from '../compiler/index.js';
import type { BuiltAgent, Manifest, Output } from '../compiler/model.js';
import { changesBetween } from './changes.js';
import { combine, contradiction, type Pulled, sharedEdit } from './combine.js';
import { MANNERS, mapOutput, type Wanted } from './map/map-output.js';
import { merge } from './merge.js';
import { gives, mismatch, outputIn } from './prove.js';
import { type EditedOutput, wantedOf } from './wanted.js';

export interface PullInput {
  readonly compilation: Compilation;
  readonly manifest: Manifest;
  readonly outputs: readonly EditedOutput[];
  readonly allowsShared: boolean;
  /** Compiles the project as it would be after these edits. */
  compileWith(edits: readonly TextEdit[]): Compilation;
}

export type PullPlan =
  | { readonly diagnostics: readonly Diagnostic[] }
  | { readonly edits: readonly TextEdit[]; readonly after: Compilation };

const MOVE_NEW_TEXT = "to keep new text to this agent, move it into a part of the output that is the agent's own";

function errorsOf({ problems }: Compilation): Diagnostic[] {
  return errorsIn(problems.diagnostics());
}

/** Git has no history of a package, so in a fresh clone the text of its last version looks like an edit. */
function withPullsHelp(problem: Problem): Problem {
  if (problem.code !== 'path-outside') return problem;
  const help = [
    `${problem.help}; ${MOVE_NEW_TEXT}`,
    'if nobody edited this text, its file has changed since the last build: run `promptc build --force`, which saves a copy',
  ];
  return { ...problem, help: help.join('\n') };
}

interface Proof {
  readonly wanted: Wanted;
  readonly pulled: Pulled;
}

interface Trial {
  readonly edits: readonly TextEdit[];
  readonly after: Compilation;
}

class Puller {
  readonly diagnostics: Diagnostic[] = [];
  readonly #input: PullInput;

  constructor(input: PullInput) {
    this.#input = input;
  }

  /** Goes on past a refusal, so that one run reports on every file. */
  each<Item extends { readonly built: BuiltAgent }, Value>(
    items: readonly Item[],
    work: (item: Item) => Value,
  ): Value[] {
    return items.flatMap((item) => {
      try {
        return [work(item)];
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.diagnostics.push(toDiagnostic(withPullsHelp(error.problem), [item.built.name]));
        return [];
      }
    });
  }

  compile(pulled: readonly Pulled[]): Trial {
    const { manifest, compileWith } = this.#input;
    const edits = combine(pulled, manifest.source);
    return { edits, after: compileWith(edits) };
  }

  /** Edits that are independent and plain are proven by one compilation, where `proven` takes one for each file. */
  provenTogether(outputs: PullInput['outputs']): { readonly proofs: Proof[]; readonly trial: Trial } | undefined {
    const [manner] = MANNERS;
    if (!manner || outputs.length < 2) return undefined;
    return unlessRefused(() => {
      const proofs = outputs.map(wantedOf).map((wanted) => ({
        wanted,
        pulled: { path: wanted.output.path, ...mapOutput(wanted, this.#input.manifest, manner) },
      }));
      const trial = this.compile(proofs.map(({ pulled }) => pulled));
      const isProven = proofs.every(({ wanted }) => gives(outputIn(trial.after, wanted), wanted));
      return isProven ? { proofs, trial } : undefined;
    });
  }

  /** The first way to write one file's edits that gives its text back. */
  proven(wanted: Wanted): Pulled {
    const { path } = wanted.output;
    const rebuilt: (Output | undefined)[] = [];
    for (const manner of MANNERS) {
      const pulled = { path, ...mapOutput(wanted, this.#input.manifest, manner) };
      const { after } = this.compile([pulled]);
      const output = outputIn(after, wanted);
      if (gives(output, wanted)) return pulled;
      const [error] = errorsOf(after);
      if (error && !rebuilt.length && !output) throw wouldNotBuild(path, error);
      if (output) rebuilt.push(output);
    }
    const progress = (output: Output | undefined): number => commonPrefixLength(output?.content ?? '', wanted.text);
    throw mismatch(wanted, rebuilt.sort((a, b) => progress(b) - progress(a))[0]);
  }

  /** Reports edits that reach agents other than the one whose output they were made in. */
  checkShared(wanted: Wanted, pulled: Pulled): void {
    const { compilation } = this.#input;
    const others = compilation.agents.filter(({ name }) => name !== wanted.built.name);
    const refuse = (at: Problem['at'], subject: string, users: readonly BuiltAgent[]): void => {
      if (!users.length) return;
      const names = users.map(({ name }) => name);
      const problem = sharedEdit(pulled.path, subject, at, names);
      // People and agents add to the end of a file, which is where `append` puts shared text.
      const addsLines = pulled.texts.some((edit) => edit.at.source.path === subject && edit.text.includes('\n'));
      const help = addsLines ? `${problem.help}; ${MOVE_NEW_TEXT}` : problem.help;
      this.diagnostics.push(toDiagnostic({ ...problem, help }, names));
    };
    for (const [path, at] of new Map(pulled.texts.toReversed().map(({ at }) => [at.source.path, at])))
      refuse(
        at,
        path,
        others.filter(({ texts }) => [...texts].some(({ source }) => source.path === path)),
      );
    if (!pulled.settings.length || !others.length) return;
    const { edits, after } = this.compile([{ ...pulled, texts: [] }]);
    const contentsOf = (built: BuiltAgent | undefined): string =>
      built?.outputs.map(({ content }) => content).join('\0') ?? '';
    const changed = others.filter(
      (built) => contentsOf(built) !== contentsOf(after.agents.find(({ name }) => name === built.name)),
    );
    refuse(edits[0]?.at, 'a setting', changed);
  }
}

function wouldNotBuild(path: string, { message, help }: Diagnostic): Refusal {
  return new Refusal({
    code: 'edit-unmapped',
    at: path,
    message: `with this edit a build would fail: ${message}`,
    help,
  });
}

/** Works out the edits of the sources that give the edited outputs, and proves them by compiling. It writes nothing. */
export function planPull(input: PullInput): PullPlan {
  const puller = new Puller(input);
  const { diagnostics } = puller;
  const together = puller.provenTogether(input.outputs);
  const proofs =
    together?.proofs ??
    puller.each(input.outputs, (edited) => {
      const wanted = wantedOf(edited);
      return { wanted, pulled: puller.proven(wanted) };
    });
  for (const { wanted, pulled } of input.allowsShared ? [] : proofs) puller.checkShared(wanted, pulled);
  if (diagnostics.length) return { diagnostics };

  const pulled = proofs.map((proof) => proof.pulled);
  const { edits, after } = together?.trial ?? puller.compile(pulled);
  const paths = listOf(
    pulled.map(({ path }) => path),
    3,
  );
  const errors = errorsOf(after).map((error) => ({
    ...error,
    message: `with the edits of ${paths}, ${error.message}`,
  }));
  if (errors.length) return { diagnostics: errors };
  // An output may gain the edits of the others, but it has to keep its own.
  for (const { wanted } of proofs) {
    const { path, content } = wanted.output;
    const rebuilt = outputIn(after, wanted)?.content ?? '';
    if (gives(outputIn(after, wanted), wanted)) continue;
    const merged = merge(wanted.text, content, rebuilt);
    if ('text' in merged ? merged.text !== rebuilt : !keepsAddedWords(content, wanted.text, rebuilt))
      throw contradiction(path, 'another file', 'the same text', path);
  }
  return { edits, after };
}

function keepsAddedWords(before: string, wanted: string, rebuilt: string): boolean {
  return changesBetween(before, wanted).every(({ text }) => rebuilt.includes(text));
}
