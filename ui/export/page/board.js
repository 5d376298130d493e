// The panels. Each is as large as its fullest step needs, so none moves while the page plays.
import { bringIntoView, byId, label, make, makeButton, makeIcon } from './dom.js';
import { makePiece, markOverflow } from './dom.js';
import { codeOf, followSource, showSource } from './source.js';
import { cellsOf, linesOf, say, stepAt, story, textOf } from './story.js';

/** A panel with more lines than this is not measured: it wants all the room that it can have. */
const MEASURED_ROWS = 40;
/** With this many panels, a phone has no room for all that each could show. */
const CROWD = 7;
const MAX_FLIGHT_MS = 700;
const TOAST_MS = 3000;

const calm = matchMedia('(prefers-reduced-motion: reduce)');

/** @type {import('./story.js').Step} */
let stepOnShow = story.steps[0];
/** @type {Animation[]} */
const movements = [];
/** @type {ReturnType<typeof setTimeout> | undefined} */
let toastTimer;

const panels = story.panels.map((panel, index) => {
  const title = make('h2', '', [panel.title]);
  title.id = `${panel.name}-title`;
  const remarks = make('p', 'remarks');
  const content = make('div', 'content');
  const box = make('div', 'box', [content]);
  box.tabIndex = 0;
  box.setAttribute('role', 'group');
  box.setAttribute('aria-labelledby', title.id);
  box.addEventListener('scroll', () => markOverflow(box));
  const element = make('section', 'panel', [make('div', 'head', [title, remarks]), box]);
  element.id = panel.name;
  return { ...panel, index, element, remarks, box, content, lines: /** @type {number[]} */ ([]) };
});

/** @typedef {typeof panels[number]} Panel */

/** @param {string | undefined} name */
const panelCalled = (name) => panels.find((panel) => panel.name === name);

/** @param {number} line */
const isRemark = (line) => story.lines[line][0] === 'remark';

/** The console's first column is a margin, which is no part of the output. @param {Panel} panel @param {number} line */
const marginOf = (panel, line) =>
  panel.name === 'console' && story.lines[line][0] === 'item' && cellsOf(line)[0]?.[0] === 0
    ? cellsOf(line)[0][1]
    : undefined;

/** @param {Panel} panel @param {number} line */
const textCellsOf = (panel, line) =>
  cellsOf(line).slice(marginOf(panel, line) === undefined ? 0 : 1);

/** @param {Panel} panel @param {number} line */
const textOfLine = (panel, line) =>
  textCellsOf(panel, line)
    .map((cell) => textOf(cell.slice(1)))
    .join(' ');

/** @param {Panel} panel @param {number} line */
function makeLine(panel, line) {
  const cells = textCellsOf(panel, line);
  const element = make('div', 'line');
  element.dataset.kind = story.lines[line][0];
  element.dataset.cells = String(cells.length);
  // Lines with no style of their own are far quicker to lay out, and the console has thousands.
  if (panel.name !== 'console')
    element.style.setProperty('--indent', String(Math.max(cells[0]?.[0] ?? 0, 0)));
  cells.forEach(([column, ...pieces], nth) => {
    const cell = make('span', column < 0 ? 'cell right' : 'cell', pieces.map(makePiece));
    const next = cells[nth + 1]?.[0];
    if (column >= 0 && next > column) cell.style.setProperty('--columns', String(next - column));
    element.append(cell);
  });
  if (!cells.length) element.append(make('br'));
  const margin = marginOf(panel, line);
  if (margin !== undefined) {
    element.dataset.mark = textOf([margin]);
    element.classList.add(story.pieces[margin][1].split(' ')[0]);
  }
  return element;
}

/** @param {number[]} a @param {number[]} b */
function countAlike(a, b) {
  let count = 0;
  while (count < a.length && a[count] === b[count]) count++;
  return count;
}

/** Lines that stay are left alone, and so is a selection in them. @param {Panel} panel @param {import('./story.js').Step} step */
function fill(panel, step) {
  const all = linesOf(step.lists[panel.index]);
  panel.remarks.replaceChildren(
    ...all.filter(isRemark).map((line) => makePiece(cellsOf(line)[0][1])),
  );
  const lines = all.filter((line) => !isRemark(line));
  if (panel.name === 'source' && step.place) {
    showSource(panel.content, step.place);
  } else {
    const kept = countAlike(lines, panel.lines);
    while (panel.content.childNodes.length > kept) panel.content.lastChild?.remove();
    for (const line of lines.slice(kept)) panel.content.append(makeLine(panel, line));
  }
  panel.lines = lines;
}

/** @param {number} line */
const isLit = (line) =>
  cellsOf(line).some((cell) => cell.slice(1).some((at) => story.pieces[at][1].includes(' lit')));

/** Marks the lines that are new since `before`, or newly lit. @param {Panel} panel @param {import('./story.js').Step} before */
function markChanges(panel, before) {
  const old = linesOf(before.lists[panel.index]).filter((line) => !isRemark(line));
  const kept = countAlike(panel.lines, old);
  /** @type {Map<string, number>} */
  const unmatched = new Map();
  for (const line of old.slice(kept)) {
    const text = textOfLine(panel, line);
    unmatched.set(text, (unmatched.get(text) ?? 0) + 1);
  }
  for (const line of panel.content.querySelectorAll('.changed')) line.classList.remove('changed');
  let hasChanged = panel.lines.length !== old.length;
  panel.lines.slice(kept).forEach((line, nth) => {
    const text = textOfLine(panel, line);
    const left = unmatched.get(text) ?? 0;
    unmatched.set(text, Math.max(left - 1, 0));
    if (left && (!isLit(line) || old.includes(line))) return;
    panel.content.children[kept + nth].classList.add('changed');
    hasChanged = true;
  });
  panel.element.classList.toggle('changed', hasChanged);
}

/** @param {Panel} panel */
function follow(panel) {
  const { box, content, name } = panel;
  const news =
    content.querySelector('.changed mark') ??
    content.querySelector('.changed[data-kind=item]') ??
    // The head of the first queue that has one.
    (name.endsWith('tasks') ? content.querySelector('.cell + .cell > :not(.border)') : null);
  const pool = name === 'apis' ? content.querySelector('[data-kind=aside]') : null;
  if (name === 'source' && stepOnShow.place) followSource(box, stepOnShow.place);
  else if (name === 'console' && !news?.querySelector('.error')) box.scrollTop = box.scrollHeight;
  else if (news) bringIntoView(box, news.getBoundingClientRect(), pool?.clientHeight);
  else box.scrollTop = 0;
  markOverflow(box);
}

/** Where each text of a panel is. @param {Panel | undefined} panel */
const survey = (panel) =>
  new Map(
    [...(panel?.content.querySelectorAll('.cell > *') ?? [])].map((piece) => [
      piece.textContent,
      piece.getBoundingClientRect(),
    ]),
  );

/** What arrives in a panel flies there. @param {Map<string | null, DOMRect>} origins @param {number} ms */
function fly(origins, ms) {
  const piece = byId('board').querySelector('.arrives');
  const panel = panelCalled(stepOnShow.from);
  if (!piece || !panel) return;
  const from = origins.get(piece.textContent) ?? panel.box.getBoundingClientRect();
  const to = piece.getBoundingClientRect();
  const flyer = make('mark', `${piece.className} flyer`, [piece.textContent ?? '']);
  flyer.setAttribute('aria-hidden', 'true');
  document.body.append(flyer);
  const timing = { duration: Math.min(ms, MAX_FLIGHT_MS), easing: 'ease-in-out' };
  const path = [from, to].map(({ x, y }) => ({ transform: `translate(${x}px, ${y}px)` }));
  const flight = flyer.animate(path, timing);
  flight.onfinish = flight.oncancel = () => flyer.remove();
  movements.push(flight, piece.animate({ opacity: [0.2, 0.2] }, timing));
}

const findMeters = () =>
  /** @type {HTMLElement[]} */ ([...byId('board').querySelectorAll('.meter > *')]);

/** Timers run down. @param {string[]} widths @param {number} ms */
function drain(widths, ms) {
  const meters = findMeters();
  if (meters.length !== widths.length) return;
  meters.forEach((meter, nth) =>
    movements.push(meter.animate({ width: [widths[nth], meter.style.width] }, ms)),
  );
}

/** @param {number} number the step's @param {number} motionMs 0 to show it at rest */
export function showBoard(number, motionMs) {
  for (const movement of movements.splice(0)) movement.cancel();
  stepOnShow = stepAt(number) ?? stepOnShow;
  const moves = motionMs > 0 && !calm.matches;
  const origins = survey(moves ? panelCalled(stepOnShow.from) : undefined);
  const widths = findMeters().map((meter) => meter.style.width);
  for (const panel of panels) {
    fill(panel, stepOnShow);
    if (panel.name !== 'source') markChanges(panel, stepAt(number - 1) ?? stepOnShow);
  }
  followBoard();
  if (!moves) return;
  fly(origins, motionMs);
  drain(widths, motionMs);
}

/** Gives each of these panels the height of what it now holds, as a property. @param {Panel[]} some @param {string} property */
function measure(some, property) {
  byId('board').classList.add('measuring');
  const heights = some.map(({ content }) => content.offsetHeight);
  byId('board').classList.remove('measuring');
  some.forEach(({ element }, nth) => element.style.setProperty(property, `${heights[nth]}px`));
}

/** A question is about the code, so the other panels lend the source what they do not now need. */
function lendToSource() {
  const box = panelCalled('source')?.box;
  if (!byId('card').querySelector('.choices') || !box || box.scrollHeight <= box.clientHeight)
    return;
  const lenders = panels.filter(({ name, rows }) => name !== 'source' && rows <= MEASURED_ROWS);
  measure(lenders, '--now');
  byId('board').classList.add('lending');
}

/** Where a long note leaves the panels too little, they give up all but a line, and then it does. */
function makeRoom() {
  const [board, card] = [byId('board'), byId('card')];
  const lacking = () => board.scrollHeight - board.clientHeight;
  board.classList.remove('squeezed', 'lending');
  card.style.maxHeight = '';
  lendToSource();
  if (lacking() > 0) board.classList.add('squeezed');
  if (lacking() > 0) card.style.maxHeight = `${card.offsetHeight - lacking()}px`;
}

/** Fits the panels to the card as it is now, and scrolls each to what matters in it. */
export function followBoard() {
  makeRoom();
  panels.forEach(follow);
}

/** Finds the height that each panel needs at this width. They must be shown anew after it. */
export function measureBoard() {
  const measured = panels.filter(({ rows }) => rows <= MEASURED_ROWS);
  for (const panel of measured) fill(panel, stepAt(panel.fullest) ?? stepOnShow);
  measure(measured, '--peak');
}

/** @param {Panel} panel @param {string} text */
async function copy(panel, text) {
  let word = 'copied';
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page that came by plain HTTP, or from another app on a phone, has only the older way.
    getSelection()?.selectAllChildren(panel.content);
    if (!document.execCommand('copy')) word = 'notCopied';
  }
  byId('toast').textContent = say(word);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId('toast').replaceChildren(), TOAST_MS);
}

/** @param {string} name @param {string} word @param {(panel: Panel) => string} read */
function addCopyButton(name, word, read) {
  const panel = panelCalled(name);
  if (!panel) return;
  const button = makeButton('copy', [makeIcon('copy')], () => copy(panel, read(panel)));
  label(button, say(word));
  panel.box.before(button);
}

/** Those of them that the page has. @param {(string | undefined)[]} names */
const present = (...names) => names.flatMap((name) => panelCalled(name)?.element ?? []);

/**
 * Puts panels side by side; the last two of three are stacked.
 * @param {string} column
 * @param {HTMLElement[]} shelf
 */
function shelve(column, shelf) {
  if (shelf.length === 1) shelf[0].classList.add('wide');
  if (shelf.length === 3) shelf[0].classList.add('tall');
  byId(column).append(...shelf);
}

export function buildBoard() {
  byId('board').classList.toggle('crowded', panels.length >= CROWD);
  // The variables go beside whichever panel would be left alone.
  const gap = ['apis', 'page'].find((name) => !panelCalled(name));
  /** @param {string | undefined} name */
  const orVariables = (name) => (name === gap ? 'variables' : name);
  shelve('program', present('source'));
  shelve('program', present('console', orVariables('page')));
  const upper = present('stack', orVariables('apis'));
  const lower = present('ring', 'microtasks', 'macrotasks');
  if (upper.length === 1 && lower.length === 1) upper.push(...lower.splice(0));
  for (const shelf of [upper, lower, present('promises', orVariables(undefined))])
    shelve('machine', shelf);
  addCopyButton('source', 'copySource', () =>
    stepOnShow.place ? codeOf(stepOnShow.place[0]) : '',
  );
  addCopyButton('console', 'copyConsole', (panel) =>
    panel.lines
      .filter((line) => story.lines[line][0] !== 'empty')
      .map((line) => `${textOfLine(panel, line)}\n`)
      .join(''),
  );
}
