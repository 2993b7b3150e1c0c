import { successorOf } from './chosen-sentence.js';
import { followBuilds } from './connection.js';
import { h, patch } from './dom.js';
import { passLinkToEditor, setProjectFolder } from './editor.js';
import { handleKey } from './keys.js';
import { hasFailed, type Loaded, load, ServerError } from './load.js';
import { currentPlace, hrefToFlags, isAgentView, settle, viewOf } from './place.js';
import { rememberScroll, restoreScroll } from './scroll.js';
import { keepTypedValues } from './typed-values.js';
import { app, type Transient } from './views/app.js';
import { sourceBar } from './views/source-bar.js';
import { textOf } from './views/text.js';

const COPY_NOTICE_MS = 1500;

let loaded: Loaded | undefined;
/** The last view that the watcher answered for. */
let answered: Loaded | undefined;
let transient: Transient = { trouble: undefined, copied: undefined };
let loading: AbortController | undefined;
let drawn: Promise<void> = Promise.resolve();
let copyTimer: number | undefined;
let sentence: HTMLElement | undefined;

/** Views with the same name share a scroll position. */
function nameOf({ view, place }: Loaded): string {
  const keys = [...(isAgentView(view) ? ['agent'] : []), ...(view === 'files' ? ['target'] : []), 'row', 'edit'];
  return JSON.stringify([view, ...keys.map((key) => place.get(key))]);
}

/** Going from sentence to sentence should not redraw a long prompt. */
function drawSourceBar(): void {
  const bar = document.querySelector<HTMLElement>('.source-bar');
  if (bar) patch(bar, sourceBar(sentence));
}

function draw(change: Partial<Transient>, next = loaded): void {
  const isSameView = loaded && next && nameOf(loaded) === nameOf(next);
  const hadFocus = sentence === document.activeElement;
  if (loaded) rememberScroll(nameOf(loaded));
  loaded = next;
  transient = { ...transient, ...change };
  patch(document.body, h('body', {}, app(loaded, transient, sourceBar(sentence))));
  if (sentence && isSameView) sentence = successorOf(sentence);
  if (hadFocus && isSameView) sentence?.focus({ preventScroll: true });
  // The sentence may have moved in its source, or be gone.
  drawSourceBar();
  if (loaded) restoreScroll(nameOf(loaded));
}

function showLoss(): void {
  loading?.abort();
  const place = currentPlace();
  const view = viewOf(place);
  const isElsewhere = answered && nameOf({ ...answered, place, view }) !== nameOf(answered);
  const next = answered && isElsewhere ? { ...answered, place, view, isUnanswered: true } : answered;
  draw({ trouble: 'Not connected. A new watcher has a new address' }, next);
}

async function loadAndDraw(signal: AbortSignal): Promise<void> {
  let next: Loaded;
  try {
    next = await load(signal);
  } catch (error) {
    if (error instanceof ServerError) draw({ trouble: `Cannot show this view: ${error.message}` });
    else if (!signal.aborted) showLoss();
    return;
  }
  const { overview, place } = next;
  const isOtherAgent = loaded?.place.get('agent') !== place.get('agent');
  setProjectFolder(overview.folder);
  answered = next;
  draw({ trouble: undefined }, next);
  document.title = `${hasFailed(overview) ? 'Failed · ' : ''}${overview.project} · promptc`;
  if (isOtherAgent)
    document.querySelector('.agents [aria-current]')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
}

function refresh(): void {
  // A slow answer must not replace a newer one.
  loading?.abort();
  loading = new AbortController();
  drawn = loadAndDraw(loading.signal);
}

/** Copies the file with this path or, for an empty path, the prompt. */
async function copy(path: string): Promise<void> {
  const text = path ? textOf(loaded?.files?.find((file) => file.path === path)?.runs) : loaded?.agent?.transcript;
  let outcome = 'Copied';
  try {
    await navigator.clipboard.writeText(text ?? '');
  } catch {
    outcome = 'Not allowed';
  }
  draw({ copied: { path, outcome } });
  window.clearTimeout(copyTimer);
  copyTimer = window.setTimeout(() => draw({ copied: undefined }), COPY_NOTICE_MS);
}

/** Typing over a case's values makes them the reader's own. */
function setValues(json: string): void {
  keepTypedValues(currentPlace().get('agent') ?? '', json);
  settle({ case: '', template: loaded?.agent?.values.template ?? '' });
  refresh();
}

/** A control's name is its key in the address. */
function handleInput({ target }: Event): void {
  if (target instanceof HTMLTextAreaElement) setValues(target.value);
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  const isCheckbox = target instanceof HTMLInputElement && target.type === 'checkbox';
  // Another filter makes another table, which starts on its first page.
  if (target.name === 'file') settle({ row: '', column: '' });
  // A case has flags and a text of its own.
  if (target.name === 'case') history.replaceState(null, '', hrefToFlags({ template: '' }));
  if (target.name === 'template') settle({ case: '' });
  settle({ [target.name]: isCheckbox ? String(target.checked) : target.value });
  refresh();
}

function handleClick(event: MouseEvent): void {
  const { target, ctrlKey, metaKey } = event;
  if (!(target instanceof HTMLElement)) return;
  if (target.dataset.copy !== undefined) void copy(target.dataset.copy);
  else if (target.dataset.example !== undefined) setValues(loaded?.agent?.values.exampleJson ?? '');
  else if ((ctrlKey || metaKey) && target.closest('.sentence'))
    document.querySelector<HTMLElement>('.source-bar a')?.click();
  else passLinkToEditor(event);
}

function handleFocus({ target }: Event): void {
  if (!(target instanceof HTMLElement && target.matches('.sentence'))) return;
  sentence = target;
  drawSourceBar();
}

document.addEventListener('input', handleInput);
document.addEventListener('click', handleClick);
document.addEventListener('focusin', handleFocus);
document.addEventListener('keydown', (event) => handleKey(event, drawn));
window.addEventListener('hashchange', refresh);
followBuilds(refresh, showLoss);
