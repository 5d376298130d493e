// Where the reader is, and what each control and key does.
import { hashOf, readAddress, writeAddress } from './address.js';
import { buildBoard, followBoard, measureBoard, showBoard } from './board.js';
import { NO_CHOICE, followCard, showCard, showEnding, showVerdict } from './card.js';
import { byId, label, make, makeIcon, makePiece, markOverflow } from './dom.js';
import { lastNumber, say, stops, story } from './story.js';

const SPEEDS = [...new Set([0.25, 0.5, 1, 2, 4, 8, 16, story.speed])].sort((a, b) => a - b);
const lastStop = stops.length - 1;
const questionCount = stops.filter(({ note }) => note?.question).length;

const speedMenu = /** @type {HTMLSelectElement} */ (byId('speed'));
const contents = /** @type {HTMLDialogElement} */ (byId('contents'));
const sliders = [...document.querySelectorAll('input')];

let current = 0;
/** Whether the current stop's question shows its answer. Coming to it again starts afresh. */
let isAnswered = false;
/** @type {Map<number, boolean>} Whether the first try was right, by stop. */
const firstTries = new Map();
/** @type {ReturnType<typeof setTimeout> | undefined} The next step's timer, while playing. */
let playTimer;

const isAsking = () => Boolean(stops[current].note?.question) && !isAnswered;

/** @param {1 | -1} direction @returns {number | undefined} */
function findNote(direction) {
  for (let at = current + direction; stops[at]; at += direction) if (stops[at].note) return at;
  return undefined;
}

/** They stay focusable, so that a key held down at the end does not lose the focus. @param {string} id @param {boolean} isEnabled */
const enable = (id, isEnabled) => byId(id).setAttribute('aria-disabled', String(!isEnabled));

function showControls() {
  const word = playTimer === undefined ? 'play' : 'pause';
  if (byId('play').title !== say(word)) byId('play').replaceChildren(makeIcon(word));
  label(byId('play'), say(word));
  enable('play', !isAsking());
  enable('back', current > 0 || isAnswered);
  enable('next', current < lastStop || isAsking());
  enable('previous-note', findNote(-1) !== undefined);
  enable('next-note', findNote(1) !== undefined);
  byId('next').classList.toggle('urged', !isAsking() && current < lastStop);
  // Sentences come too fast to be read aloud while it plays.
  byId('card').setAttribute('aria-live', playTimer === undefined ? 'polite' : 'off');
}

function showStatus() {
  const { number, step } = stops[current];
  const position = say('stepOf', { step: number, last: lastNumber });
  byId('step').textContent = position;
  byId('time').replaceChildren(makePiece(step.time));
  byId('run').replaceChildren(makePiece(step.run));
  byId('progress').style.width = `${(100 * current) / Math.max(lastStop, 1)}%`;
  for (const slider of sliders) {
    slider.value = String(current);
    slider.setAttribute('aria-valuetext', position);
  }
}

function showEndingIfDue() {
  if (current < lastStop || isAsking() || !lastStop) return;
  const right = [...firstTries.values()].filter(Boolean).length;
  const summary = firstTries.size ? say('score', { right, all: questionCount }) : say('end');
  showEnding(summary, restart);
}

/** @param {number} index @param {string[]} notices */
function show(index, notices = []) {
  const { number, step } = stops[index];
  const isOnward = number === stops[current].number + 1;
  current = index;
  isAnswered = false;
  if (story.shortfall && (index === 0 || index === lastStop)) notices.push(story.shortfall);
  showControls();
  showStatus();
  showCard(stops[index], notices, choose);
  showEndingIfDue();
  showBoard(number, isOnward ? step.moves / Number(speedMenu.value) : 0);
  followCard();
}

function stopPlaying() {
  clearTimeout(playTimer);
  playTimer = undefined;
}

/** @param {number | undefined} index @param {Parameters<typeof writeAddress>[1]} entry */
function go(index, entry = 'new') {
  if (index === undefined || !stops[index]) return;
  stopPlaying();
  show(index);
  writeAddress(stops[index], entry);
}

/** @param {number} choice */
function choose(choice) {
  const { note } = stops[current];
  if (!note || !isAsking() || choice >= (note.choices?.length ?? 0)) return;
  isAnswered = true;
  if (!firstTries.has(current)) firstTries.set(current, choice === note.answer);
  showVerdict(note, choice);
  showEndingIfDue();
  showControls();
  followBoard();
  followCard();
}

function restart() {
  firstTries.clear();
  go(0);
}

/** Plays from a stop up to the next note or the end. @param {number} index @param {'new' | 'passing'} entry */
function playFrom(index, entry) {
  const { note, step } = stops[index];
  if (note || index === lastStop) return go(index, entry === 'new' ? entry : 'same');
  playTimer = setTimeout(playFrom, step.ms / Number(speedMenu.value), index + 1, 'passing');
  show(index);
  writeAddress(stops[index], entry);
}

function pause() {
  if (playTimer === undefined) return;
  stopPlaying();
  showControls();
  writeAddress(stops[current], 'same');
}

function togglePlay() {
  if (playTimer !== undefined) return pause();
  if (isAsking()) return;
  if (current === lastStop) firstTries.clear();
  playFrom(current === lastStop ? 0 : current + 1, 'new');
}

/** @param {1 | -1} direction */
function changeSpeed(direction) {
  if (SPEEDS[speedMenu.selectedIndex + direction]) speedMenu.selectedIndex += direction;
}

function followAddress() {
  const { index, missing } = readAddress();
  stopPlaying();
  contents.close();
  const slots = { step: missing ?? '', first: story.first, last: lastNumber };
  show(index, missing ? [say('noSuchStep', slots)] : []);
  if (missing) writeAddress(stops[index], 'same');
}

/** Lists the chapters, and the questions without their words, which could give away what runs. */
function openContents() {
  pause();
  const entries = stops.flatMap((stop, index) => {
    const edge = index === 0 ? 'start' : index === lastStop ? 'end' : undefined;
    const word = stop.note?.question ? 'question' : edge;
    const name = stop.note?.chapter ?? (word && say(word));
    if (!name) return [];
    const link = make('a', '', [make('span', '', [name])]);
    link.append(make('span', 'muted', [say('step', { step: stop.number })]));
    link.setAttribute('href', hashOf(stop));
    if (index === current) link.setAttribute('aria-current', 'step');
    link.addEventListener('click', (event) => {
      event.preventDefault();
      contents.close();
      go(index);
    });
    return [make('li', '', [link])];
  });
  byId('chapters').replaceChildren(...entries);
  contents.showModal();
}

/** @type {Record<string, (entry: 'new' | 'passing') => void>} By the id of the button, if any. */
const actions = {
  play: togglePlay,
  next: (entry) => (isAsking() ? choose(NO_CHOICE) : go(current + 1, entry)),
  back: (entry) => go(isAnswered ? current : current - 1, entry),
  'next-note': (entry) => go(findNote(1), entry),
  'previous-note': (entry) => go(findNote(-1), entry),
  menu: openContents,
  close: () => contents.close(),
  restart,
  finish: () => go(lastStop),
  faster: () => changeSpeed(1),
  slower: () => changeSpeed(-1),
};

const KEYS = new Map([
  [' ', actions.play],
  ['ArrowRight', actions.next],
  ['ArrowLeft', actions.back],
  [']', actions['next-note']],
  ['[', actions['previous-note']],
  ['Home', actions.restart],
  ['End', actions.finish],
  ['+', actions.faster],
  ['=', actions.faster],
  ['-', actions.slower],
]);

/** Whether the focused control has a use of its own for the key. @param {KeyboardEvent} event */
function isTaken({ key, target }) {
  if (!(target instanceof Element)) return false;
  if (key === ' ') return target.matches('button, select');
  return /^(Arrow|Home|End)/.test(key) && target.matches('input, select');
}

/** @param {KeyboardEvent} event */
function takeKey(event) {
  // Many keyboards have their brackets under AltGr or Option.
  const isShortcut =
    event.metaKey ||
    ((event.ctrlKey || event.altKey) && !(event.altKey && /^[[\]]$/.test(event.key)));
  const selects = event.shiftKey && event.key.length > 1;
  if (isShortcut || selects || contents.open || isTaken(event)) return;
  const action = /^[1-9]$/.test(event.key) ? () => choose(+event.key - 1) : KEYS.get(event.key);
  if (!action) return;
  event.preventDefault();
  action(event.repeat ? 'passing' : 'new');
}

function buildControls() {
  for (const element of document.querySelectorAll('[data-icon], [data-word], [data-name]')) {
    if (!(element instanceof HTMLElement)) continue;
    const { icon, word, name } = element.dataset;
    if (word) element.append(make('span', '', [say(word)]));
    if (icon) element.append(makeIcon(icon));
    if (name && element.matches('button, select')) label(element, say(name));
    else if (name) element.setAttribute('aria-label', say(name));
  }
  for (const heading of document.querySelectorAll('.title')) heading.textContent = story.title;
  byId('shortfall').textContent = story.shortfall ?? '';
  document.body.classList.toggle(
    'is-lesson',
    stops.some(({ note }) => note),
  );
  const { lang } = document.documentElement;
  for (const speed of SPEEDS) {
    const text = `${speed.toLocaleString(lang)}×`;
    speedMenu.add(new Option(text, String(speed), false, speed === story.speed));
  }
  for (const [id, action] of Object.entries(actions))
    document.getElementById(id)?.addEventListener('click', () => action('new'));
  for (const slider of sliders) {
    let isDragging = false;
    slider.max = String(lastStop);
    slider.addEventListener('input', () => {
      go(Number(slider.value), isDragging ? 'passing' : 'new');
      isDragging = true;
    });
    slider.addEventListener('change', () => {
      isDragging = false;
      writeAddress(stops[current], 'same');
    });
  }
  contents.addEventListener('click', ({ target }) => target === contents && contents.close());
  byId('card').addEventListener('scroll', () => markOverflow(byId('card')));
  document.addEventListener('keydown', takeKey);
}

byId('app').hidden = false;
buildControls();
buildBoard();
measureBoard();
followAddress();
addEventListener('hashchange', followAddress);
addEventListener('resize', () => {
  measureBoard();
  showBoard(stops[current].number, 0);
  followCard();
});
