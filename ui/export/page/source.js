// The source panel: whole files, whose numbers and marks are no part of their text.
import { bringIntoView, make, makePiece } from './dom.js';
import { story, textOf } from './story.js';

/** A longer file comes in blocks of this many lines, which are laid out only when they show. */
const BLOCK_LINES = 200;

/** @type {Map<number, {element: HTMLElement, rows: HTMLElement[]}>} */
const listings = new Map();
/** @type {HTMLElement[]} */
let markedRows = [];

/** @param {number[]} pieces @param {number} index */
function makeRow(pieces, index) {
  const row = make('div', 'row', pieces.length ? pieces.map(makePiece) : [make('br')]);
  row.dataset.number = String(index + 1);
  return row;
}

/** @param {number} file */
function listingOf(file) {
  let listing = listings.get(file);
  if (listing) return listing;
  const rows = story.files[file].lines.map(makeRow);
  const element = make('div', 'listing');
  element.style.setProperty('--digits', String(String(rows.length).length));
  for (let at = 0; at < rows.length; at += BLOCK_LINES)
    element.append(
      make('div', rows.length > BLOCK_LINES ? 'block' : '', rows.slice(at, at + BLOCK_LINES)),
    );
  listings.set(file, (listing = { element, rows }));
  return listing;
}

/** Where a character of a row is, counting from 1. @param {HTMLElement} row @param {number} column */
function boundsAt(row, column) {
  let left = Math.max(column - 1, 0);
  for (const { firstChild } of row.children) {
    if (!(firstChild instanceof Text)) continue;
    if (left < firstChild.length) {
      const range = new Range();
      range.setStart(firstChild, left);
      range.setEnd(firstChild, left + 1);
      return range.getBoundingClientRect();
    }
    left -= firstChild.length;
  }
  return row.getBoundingClientRect();
}

/** @param {HTMLElement} content @param {import('./story.js').Place} place */
export function showSource(content, [file, , , marks]) {
  const { element, rows } = listingOf(file);
  if (content.firstChild !== element) content.replaceChildren(element);
  for (const row of markedRows) {
    row.className = 'row';
    row.removeAttribute('aria-current');
    row.removeAttribute('style');
    delete row.dataset.mark;
  }
  markedRows = [];
  for (const [line, piece] of marks) {
    const row = rows[line - 1];
    if (!row) continue;
    const [glyph, look] = story.pieces[piece];
    if (!row.dataset.mark) row.style.setProperty('--hue', `var(--${look.split(' ')[0]})`);
    // The selector asks for text where a phone would draw an emoji.
    row.dataset.mark = `${row.dataset.mark ?? ''}${glyph}\ufe0e`;
    if (look.includes(' lit')) row.setAttribute('aria-current', 'step');
    markedRows.push(row);
  }
}

/** @param {HTMLElement} box @param {import('./story.js').Place} place */
export function followSource(box, [file, line, column]) {
  const row = listingOf(file).rows[line - 1];
  if (!row) return;
  const whole = row.getBoundingClientRect();
  bringIntoView(box, whole.height > box.clientHeight ? boundsAt(row, column) : whole);
}

/** @param {number} file */
export function codeOf(file) {
  const { code, lines } = story.files[file];
  return code ?? lines.map((pieces) => `${textOf(pieces)}\n`).join('');
}
