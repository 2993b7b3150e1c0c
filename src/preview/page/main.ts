import { followBuilds } from './connection.js';
import { h, patch } from './dom.js';
import { handleKey } from './keys.js';
import { type Loaded, load, ServerError } from './load.js';
import { settle } from './place.js';
import { app, type Transient } from './views/app.js';

const COPY_NOTICE_MS = 1500;

let loaded: Loaded | undefined;
let transient: Transient = { trouble: undefined, copyOutcome: undefined };
let loading: AbortController | undefined;
let copyTimer: number | undefined;

function draw(change: Partial<Transient>): void {
  transient = { ...transient, ...change };
  patch(document.body, h('body', {}, app(loaded, transient)));
}

function showLoss(): void {
  draw({ trouble: 'Not connected; retrying' });
}

async function refresh(): Promise<void> {
  // A slow answer must not replace a newer one.
  loading?.abort();
  loading = new AbortController();
  const { signal } = loading;
  const before = loaded;
  try {
    loaded = await load(signal);
  } catch (error) {
    if (error instanceof ServerError) draw({ trouble: `Cannot show this view: ${error.message}` });
    else if (!signal.aborted) showLoss();
    return;
  }
  const { overview, view, place } = loaded;
  draw({ trouble: undefined });
  document.title = `${overview.state === 'failed' ? 'Failed · ' : ''}${overview.project} · promptc`;
  if (before?.view !== view || before.place.get('agent') !== place.get('agent')) {
    document.querySelector('.content')?.scrollTo(0, 0);
    document.querySelector('.agents [aria-current]')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }
}

async function copy(text: string): Promise<void> {
  const copyOutcome = await navigator.clipboard.writeText(text).then(
    () => 'Copied',
    () => 'Not allowed',
  );
  draw({ copyOutcome });
  window.clearTimeout(copyTimer);
  copyTimer = window.setTimeout(() => draw({ copyOutcome: undefined }), COPY_NOTICE_MS);
}

/** A control's name is its key in the address. */
function handleInput({ target }: Event): void {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  const isCheckbox = target instanceof HTMLInputElement && target.type === 'checkbox';
  settle({ [target.name]: isCheckbox ? String(target.checked) : target.value });
  void refresh();
}

function handleClick({ target }: Event): void {
  const runs = loaded?.agent?.blocks.flatMap((block) => block.runs);
  if (runs && target instanceof Element && target.closest('.copy')) void copy(runs.map(({ text }) => text).join(''));
}

document.addEventListener('input', handleInput);
document.addEventListener('click', handleClick);
document.addEventListener('keydown', handleKey);
window.addEventListener('hashchange', refresh);
followBuilds(refresh, showLoss);
