// Painting: what a person would see of the document, as rows for the trace.
'use strict';

const { Element } = require('./element');
const { labelOf, review } = require('./listeners');
const { owner } = require('./owner');
const { readHiding } = require('./sheets');
const { native } = require('./tasks');

/** @typedef {import('./node').Node} Node */
/**
 * docs/trace-format.md describes these.
 * @typedef {{ depth: number, label: string, text: string, selector?: string, is?: string }} Row
 */

/** Far more than a panel shows, and few enough to write at every frame. */
const MAX_ROWS = 200;
const MAX_TEXT_LENGTH = 200;
const UNSEEN = /^(link|meta|noscript|script|style|template|title)$/;
const CONTROL = /^(a|button|input|label|select|summary|textarea)$/;
const PHRASING = /^(a|abbr|b|br|code|em|i|kbd|mark|output|s|small|span|strong|sub|sup|time|u)$/;

let lastPainted = '[]';

/** @param {Element} element @returns {string | undefined} */
function roleOf(element) {
  const type = element.localName === 'input' && (element.getAttribute('type') ?? 'text');
  if (element.localName === 'button' || /^(button|reset|submit)$/.test(`${type}`)) return 'button';
  if (type === 'checkbox' || type === 'radio') return element.checked ? 'checked' : 'unchecked';
  return type || element.localName === 'textarea' ? 'field' : undefined;
}

/** @param {(element: Element) => boolean} isHidden */
function rowsOfPage(isHidden) {
  /** @type {Row[]} */
  const rows = [];
  const ids = new Set();

  /** @param {Element} element */
  const isShown = (element) =>
    !UNSEEN.test(element.localName) &&
    element.getAttribute('type') !== 'hidden' &&
    !isHidden(element);

  /** Its own text, with that of the phrases in it. @param {Node} node @returns {string} */
  function textOf(node) {
    const pieces = node.childNodes.map((child) => {
      if (!(child instanceof Element)) return child instanceof owner.Text ? child.data : '';
      return PHRASING.test(child.localName) && isShown(child) ? textOf(child) || ' ' : ' ';
    });
    return pieces.join('');
  }

  /** @param {Element} element @param {string} path @param {number} depth @param {boolean} isQuoted */
  function visit(element, path, depth, isQuoted) {
    if (rows.length > MAX_ROWS || !isShown(element)) return;
    const { localName, childNodes } = element;
    const id = element.getAttribute('id') ?? '';
    const selector = /^[a-z][-\w]*$/i.test(id) && !ids.has(id) ? `#${id}` : path;
    ids.add(id);
    const is = roleOf(element);
    const hasValue = /^(input|select|textarea)$/.test(localName);
    const hasText =
      is === 'button' ||
      childNodes.some((child) => child instanceof owner.Text && child.data.trim());
    const text = hasValue
      ? element.value
      : hasText
        ? textOf(element).replace(/\s+/g, ' ').trim()
        : '';
    const isListed =
      id ||
      CONTROL.test(localName) ||
      (!isQuoted && (text || (localName !== 'body' && element.getAttribute('class'))));
    if (isListed)
      rows.push({
        depth,
        label: labelOf(element),
        text: text.slice(0, MAX_TEXT_LENGTH),
        selector,
        is,
      });
    if (hasValue) return;
    const isFolded = localName === 'details' && !element.hasAttribute('open');
    for (const [index, child] of element.children.entries()) {
      if (isFolded && child.localName !== 'summary') continue;
      const childPath = `${selector}>${child.localName}:nth-child(${index + 1})`;
      visit(
        child,
        childPath,
        depth + Number(Boolean(isListed)),
        (isQuoted || hasText) && PHRASING.test(child.localName),
      );
    }
  }

  if (owner.document.body) visit(owner.document.body, 'body', 0, false);
  if (rows.length > MAX_ROWS) rows[MAX_ROWS] = { depth: 0, label: '', text: '… and more' };
  return rows;
}

exports.paint = function () {
  review();
  const rows = rowsOfPage(readHiding(owner.document));
  // JSON could carry half a character or a NUL, but not every reader takes them.
  const painted = JSON.stringify(rows, (_, value) =>
    typeof value === 'string' ? value.replace(/[\0\p{Surrogate}]/gu, '\ufffd') : value,
  );
  if (painted !== lastPainted) native.reportPaint((lastPainted = painted));
};
