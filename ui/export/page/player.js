// Plays an exported page. The pictures are all in the page's SVG: this only chooses which of its
// groups are shown.

const MIN_SPEED = 0.25;
const MAX_SPEED = 16;
/** The kinds of frame that show a card. */
const CARDS = ['note', 'answer'];

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {[step: number, ms: number, kind: 'move' | 'step' | 'note' | 'answer'][]} */
const rows = JSON.parse(element('frames').textContent ?? '[]');
const film = rows.map(([step, ms, kind]) => ({ step, ms, kind }));
const last = film.length - 1;
const groups = [...document.querySelectorAll('g')].map((node) => ({
  node,
  from: Number(node.dataset.from),
  to: Number(node.dataset.to),
}));
const notes = [...document.querySelectorAll('section')];
const slider = /** @type {HTMLInputElement} */ (element('position'));

let current = 0;
let speed = 1;
/** @type {ReturnType<typeof setTimeout> | undefined} The next frame's timer, while playing. */
let timer;

/** @param {{from: number, to: number}} group @param {number} frame */
const isIn = (group, frame) => group.from <= frame && frame < group.to;

/** The note on the current frame's card. A long one has several frames, and so may its answer. */
function currentNote() {
  if (!CARDS.includes(film[current].kind)) return undefined;
  return notes.filter((note) => Number(note.dataset.frame) <= current).pop();
}

/** @param {number} frame */
function show(frame) {
  for (const group of groups) {
    if (isIn(group, frame) === isIn(group, current)) continue;
    group.node.setAttribute('display', isIn(group, frame) ? 'inline' : 'none');
  }
  current = frame;
  slider.value = String(frame);
  element('status').textContent = `speed ${speed}×`;
  element('play').textContent = timer === undefined ? 'Play' : 'Pause';
  const shown = currentNote();
  for (const note of notes) {
    note.setAttribute('aria-current', String(note === shown));
    if (Number(note.dataset.frame) <= frame) note.classList.remove('ahead');
  }
  const details = shown?.querySelector('details');
  if (details) details.open = film[frame].kind === 'answer';
  // Scrolls the list alone: on a narrow screen it lies below the picture, which must stay in view.
  shown?.parentElement?.scrollTo({ top: shown.offsetTop - shown.parentElement.clientHeight / 3 });
}

/** Pauses on a frame, or on the end of the movement that it is part of. @param {number} frame */
function go(frame) {
  clearTimeout(timer);
  timer = undefined;
  while (film[frame].kind === 'move') frame++;
  show(frame);
}

/** Goes to the nearest frame of a kind. @param {1 | -1} direction @param {string[]} kinds */
function seek(direction, kinds) {
  let frame = current + direction;
  while (film[frame] && !kinds.includes(film[frame].kind)) frame += direction;
  go(film[frame] ? frame : current);
}

/** Plays from a frame up to the next note or the end. @param {number} frame */
function playFrom(frame) {
  if (frame === last || CARDS.includes(film[frame].kind)) return go(frame);
  timer = setTimeout(playFrom, film[frame].ms / speed, frame + 1);
  show(frame);
}

function togglePlay() {
  if (timer === undefined) playFrom(current === last ? 0 : current + 1);
  else go(current);
}

/** @param {number} factor */
function changeSpeed(factor) {
  speed = Math.min(MAX_SPEED, Math.max(MIN_SPEED, speed * factor));
  show(current);
}

/** @param {HTMLElement | undefined} note @param {number} choice */
function answer(note, choice) {
  const details = note?.querySelector('details');
  if (!note || !details || choice >= note.querySelectorAll('button').length) return;
  const right = choice === Number(note.dataset.answer);
  details.children[0].textContent = right ? '✓ Right' : '✗ Not quite. The answer is:';
  go(film.findIndex(({ kind }, frame) => kind === 'answer' && frame > Number(note.dataset.frame)));
}

/** An address that ends in #12 opens at step 12. */
function followHash() {
  const frame = film.findIndex(({ step }) => `#${step}` === location.hash);
  go(frame < 0 ? current : frame);
}

/** @type {Record<string, () => void>} */
const actions = {
  ' ': togglePlay,
  ArrowRight: () => seek(1, ['step', ...CARDS]),
  ArrowLeft: () => seek(-1, ['step', ...CARDS]),
  ']': () => seek(1, CARDS),
  '[': () => seek(-1, CARDS),
  Home: () => go(0),
  End: () => go(last),
  '+': () => changeSpeed(2),
  '=': () => changeSpeed(2),
  '-': () => changeSpeed(0.5),
};

document.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (/^[1-9]$/.test(event.key)) answer(currentNote(), Number(event.key) - 1);
  else if (event.key in actions) actions[event.key]();
  else return;
  event.preventDefault();
});
element('play').addEventListener('click', togglePlay);
element('forward').addEventListener('click', actions.ArrowRight);
element('back').addEventListener('click', actions.ArrowLeft);
slider.max = String(last);
slider.addEventListener('input', () => go(Number(slider.value)));
for (const note of notes) {
  note.classList.add('ahead');
  note.querySelector('a')?.addEventListener('click', () => go(Number(note.dataset.frame)));
  note.querySelectorAll('button').forEach((button, choice) => {
    button.addEventListener('click', () => answer(note, choice));
  });
}
window.addEventListener('hashchange', followHash);
followHash();
