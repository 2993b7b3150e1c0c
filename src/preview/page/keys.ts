const LIST_STEPS: Readonly<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1 };
const TEXT_STEPS: Readonly<Record<string, number>> = { ...LIST_STEPS, ArrowRight: 1, ArrowLeft: -1 };

function all(selector: string): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(selector)];
}

function chooseAgent(from: HTMLElement, step: number): void {
  const links = all('.agents a');
  const next = links[links.indexOf(from) + step];
  next?.focus();
  next?.click();
}

/** From the text as a whole, the first step goes to the first sentence in sight. */
function chooseSentence(from: HTMLElement, step: number): void {
  const sentences = all('.sentence');
  const top = document.querySelector('.content')?.getBoundingClientRect().top ?? 0;
  const next = from.matches('.sentence')
    ? sentences[sentences.indexOf(from) + step]
    : sentences.find((each) => from.contains(each) && each.getBoundingClientRect().top >= top);
  next?.focus();
}

/** Opens the only match of a filter, or the agent whose whole name was typed. */
function openMatch({ name, value }: HTMLInputElement): void {
  const links = all(name === 'find' ? '.agents a' : '.matrix tbody a');
  const match = links.length === 1 ? links[0] : links.find(({ dataset }) => dataset.key === value);
  match?.click();
}

/** `drawn` resolves once the page shows what has been typed so far. */
export function handleKey(event: KeyboardEvent, drawn: Promise<void>): void {
  const { key, target, ctrlKey, metaKey, altKey, shiftKey } = event;
  if (ctrlKey || metaKey || altKey || !(target instanceof HTMLElement)) return;
  const [listStep, textStep] = [LIST_STEPS[key], TEXT_STEPS[key]];
  // No agent's name holds a slash, so in the agent filter too it starts a new search.
  if (key === '/' && !target.matches('select, textarea, input:not([name=find], [type=checkbox])')) {
    const filter = document.querySelector<HTMLInputElement>('input[name=find]');
    filter?.focus();
    filter?.select();
  } else if (key === 'Enter' && target instanceof HTMLInputElement && target.type === 'search')
    void drawn.then(() => openMatch(target));
  else if (key === 'Enter' && target.matches('.sentence')) all('.source-bar a')[0]?.click();
  else if (listStep && target.closest('.agents')) chooseAgent(target, listStep);
  else if (textStep && !shiftKey && target.matches('.sentences, .sentence')) chooseSentence(target, textStep);
  else return;
  event.preventDefault();
}
