// Checks that run inside a page. Each function stands alone, since it is sent there as text.
'use strict';

/* global document, getComputedStyle, innerHeight, innerWidth, NodeFilter */

/** What is wrong with the screen as it is now: one line for each fault. */
function findFaults() {
  const faults = [];
  const nameOf = (element) => element.id || element.className || element.tagName;
  const shown = (selector) =>
    [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
  const isWithin = (inner, outer) =>
    inner.top >= outer.top - 1 &&
    inner.bottom <= outer.bottom + 1 &&
    inner.left >= outer.left - 1 &&
    inner.right <= outer.right + 1;
  const boundsOf = (element) => element.getBoundingClientRect();
  const screen = { top: 0, left: 0, bottom: innerHeight, right: innerWidth };

  const board = boundsOf(document.getElementById('board'));
  for (const panel of document.querySelectorAll('.panel')) {
    const room = panel.querySelector('.box').clientHeight;
    if (!isWithin(boundsOf(panel), board) || room < 14) faults.push(`${panel.id} is out of view`);
  }
  for (const element of shown('#board, #card, header > *, nav > *'))
    if (!isWithin(boundsOf(element), screen)) faults.push(`${nameOf(element)} is off the screen`);
  const card = boundsOf(document.getElementById('card'));
  for (const element of shown('#card:not(:has(.verdict)) :is(#question, .choice)'))
    if (!isWithin(boundsOf(element), card)) faults.push(`${nameOf(element)} is out of view`);
  for (const box of shown('.box, #card'))
    if (box.scrollWidth > box.clientWidth) faults.push(`${nameOf(box.parentElement)} is too wide`);
  for (const target of shown('button, select, input, a')) {
    const { width, height } = boundsOf(target);
    if (Math.min(width, height) < 43.9) faults.push(`${nameOf(target)} is ${width}x${height}`);
  }
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { parentElement, data } = texts.currentNode;
    const size = parseFloat(getComputedStyle(parentElement).fontSize);
    if (size < 14 && data.trim()) faults.push(`"${data}" is ${size} px`);
  }
  return faults;
}

/** Goes through the page as a reader who always guesses the first choice. */
function readThrough(findFaults) {
  const next = document.getElementById('next');
  const card = document.getElementById('card');
  const faults = new Set();
  const layouts = new Set();
  let count = 0;
  for (let goesOn = true; goesOn; count++) {
    const step = document.getElementById('step').textContent;
    for (const fault of findFaults()) faults.add(`${step}: ${fault}`);
    if (!card.matches('.grows')) {
      const panels = [...document.querySelectorAll('.panel')];
      layouts.add(JSON.stringify(panels.map((panel) => panel.getBoundingClientRect())));
    }
    goesOn = next.ariaDisabled !== 'true';
    (card.querySelector('.choice:not([aria-disabled])') ?? next).click();
  }
  if (layouts.size > 1) faults.add('the panels move between sentences');
  return { faults: [...faults], count, hasEnded: Boolean(card.querySelector('.ending')) };
}

module.exports = { findFaults, readThrough };
