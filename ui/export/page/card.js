// The card under the panels: the step's sentence, a note, or a question and its verdict. What is
// not yet to be seen is not in the document, so it can be neither copied nor read aloud.
import { byId, make, makeButton, makeIcon, makePiece, markOverflow } from './dom.js';
import { say, story } from './story.js';

/** The reader asked for the answer without a guess. */
export const NO_CHOICE = -1;

/** @param {string | undefined} text */
const paragraphs = (text) => (text ? text.split('\n').map((part) => make('p', '', [part])) : []);

/** @param {import('./story.js').Step} step */
function makeSentence({ says, error }) {
  const sentences = says.flatMap((piece, nth) => [nth ? story.space : '', makePiece(piece)]);
  const parts = [make('p', 'sentence', sentences)];
  if (error) parts.push(make('h2', 'error', [error[0]]), make('pre', '', [error[1]]));
  return parts;
}

/** @param {import('./story.js').Note} note @param {(choice: number) => void} choose */
function makeNote(note, choose) {
  const heading = note.chapter ?? note.within ?? say(note.question ? 'question' : 'note');
  if (!note.question) return [make('h2', '', [heading]), ...paragraphs(note.text)];
  const question = make('div', '', paragraphs(note.question));
  question.id = 'question';
  const buttons = (note.choices ?? []).map((choice, nth) => {
    const badge = make('span', 'badge');
    badge.dataset.key = String(nth + 1);
    badge.setAttribute('aria-hidden', 'true');
    return makeButton('choice', [badge, make('span', '', [choice])], () => choose(nth));
  });
  const choices = make('div', 'choices', buttons);
  choices.setAttribute('role', 'group');
  choices.setAttribute('aria-labelledby', question.id);
  return [make('h2', '', [heading]), question, choices];
}

/**
 * @param {import('./story.js').Stop} stop
 * @param {string[]} notices what the reader should know first
 * @param {(choice: number) => void} choose
 */
export function showCard({ step, note }, notices, choose) {
  const card = byId('card');
  const hadFocus = card.contains(document.activeElement);
  card.className = note ? 'has-note' : '';
  card.classList.toggle('grows', Boolean(note || step.error || notices.length));
  card.replaceChildren(
    ...notices.map((notice) => make('p', 'notice', [notice])),
    ...makeSentence(step),
    ...(note ? makeNote(note, choose) : []),
  );
  card.scrollTop = 0;
  if (hadFocus) card.focus({ preventScroll: true });
}

/** @param {HTMLElement} element */
function addToCard(element) {
  const card = byId('card');
  card.classList.add('grows');
  card.append(element);
}

/** The buttons stay, so that the focus does. @param {import('./story.js').Note} note @param {number} picked */
export function showVerdict({ answer, choices = [], text }, picked) {
  const card = byId('card');
  card.querySelectorAll('.choice').forEach((button, nth) => {
    button.setAttribute('aria-disabled', 'true');
    button.classList.toggle('picked', nth === picked);
    if (nth !== answer && nth !== picked) return;
    const fate = nth === answer ? 'right' : 'wrong';
    button.classList.add(fate);
    button.setAttribute('aria-label', say(`${fate}Choice`, { choice: choices[nth] }));
    button.querySelector('.badge')?.replaceChildren(makeIcon(fate));
  });
  const fate = picked === NO_CHOICE ? 'answer' : picked === answer ? 'right' : 'wrong';
  const [first = make('p'), ...rest] = paragraphs(text);
  first.prepend(make('strong', fate, [say(fate)]), story.space);
  addToCard(make('div', 'verdict', [first, ...rest]));
}

/** Scrolls to the start of any verdict, with some of what is above it. */
export function followCard() {
  const card = byId('card');
  const verdict = card.querySelector('.verdict');
  if (verdict) {
    const above = verdict.getBoundingClientRect().top - card.getBoundingClientRect().top;
    card.scrollTop += Math.max(above - card.clientHeight / 3, 0);
  }
  markOverflow(card);
}

/** @param {string} summary @param {() => void} restart */
export function showEnding(summary, restart) {
  const again = makeButton('', [say('again')], restart);
  addToCard(make('div', 'ending', [make('p', '', [summary]), again]));
}
