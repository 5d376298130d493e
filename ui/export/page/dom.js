// Makes elements. Text only ever becomes text nodes, so none is read as markup.
import { story } from './story.js';

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} tag @param {string} classes @param {(Node | string)[]} children */
export function make(tag, classes = '', children = []) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  for (const child of children) element.append(child);
  return element;
}

/** @param {string} classes @param {(Node | string)[]} children @param {() => void} act */
export function makeButton(classes, children, act) {
  const button = make('button', classes, children);
  button.addEventListener('click', act);
  return button;
}

/** One of those in body.html. @param {string} name */
export function makeIcon(name) {
  const icons = /** @type {HTMLTemplateElement} */ (byId('icons')).content;
  return /** @type {Element} */ (icons.querySelector(`[data-shape=${name}]`)).cloneNode(true);
}

/** Names a control that shows only an icon. @param {HTMLElement} element @param {string} name */
export function label(element, name) {
  element.title = name;
  element.setAttribute('aria-label', name);
}

/** @param {number} piece */
export function makePiece(piece) {
  const [content, look] = story.pieces[piece];
  if (typeof content === 'string')
    return make(look.includes(' lit') ? 'mark' : 'span', look, [content]);
  const filled = make('span', look);
  filled.style.width = `${content}%`;
  return make('span', 'meter', [filled]);
}

/**
 * Scrolls `box` alone, and only if it must.
 * @param {HTMLElement} box
 * @param {DOMRect} wanted
 * @param {number} covered how much of the box's foot is hidden by something
 */
export function bringIntoView(box, wanted, covered = 0) {
  const view = box.getBoundingClientRect();
  view.height -= covered;
  if (wanted.top >= view.top && wanted.bottom <= view.bottom) return;
  // What shows above it is a whole number of lines.
  const row = parseFloat(getComputedStyle(box).lineHeight);
  const rowsAbove = Math.floor(Math.max(view.height - wanted.height, 0) / 2 / row);
  box.scrollTop += wanted.top - view.top - rowsAbove * row;
}

/** Shades the edges of `box` beyond which there is more. @param {HTMLElement} box */
export function markOverflow(box) {
  // Less than this is only padding.
  const slack = 6;
  box.classList.toggle('more-above', box.scrollTop > slack);
  box.classList.toggle('more-below', box.scrollHeight - box.clientHeight - box.scrollTop > slack);
}
