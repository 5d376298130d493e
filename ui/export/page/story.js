// What the page shows, as story.c and readout.c wrote it. All words and all analysis are theirs.

/**
 * @typedef {[content: string | number, look: string]} Piece
 *   Text, or the percentage of a bar; and its classes, a role of the theme first.
 * @typedef {[column: number, ...pieces: number[]]} Cell
 *   Pieces that stay together. The column is where a terminal has them, or -1 for "at the right".
 * @typedef {'item' | 'detail' | 'bar' | 'aside' | 'remark' | 'empty'} Kind
 *   An item of a list; more about the one above, or its bar; something else among them; what
 *   stands beside the panel's title; or why it has no items.
 * @typedef {[kind: Kind, ...cells: Cell[]]} Line
 * @typedef {[base: number, ...lines: number[]]} List
 *   The lines of the list `base`, unless that is -1, and then these.
 * @typedef {[file: number, line: number, column: number, marks: [line: number, piece: number][]]} Place
 *
 * @typedef {object} Note
 * @property {string} [chapter] the one that starts here
 * @property {string} [within] or else the one that it is in
 * @property {string} [text] with a question, this explains the answer
 * @property {string} [question]
 * @property {string[]} [choices]
 * @property {number} [answer]
 *
 * @typedef {object} Step
 * @property {number} ms how long it stays, at normal speed
 * @property {number} moves how much of that is movement
 * @property {string} [from] the panel that the piece which `arrives` comes from
 * @property {number} time a piece
 * @property {number} run a piece: the host, or what is held back
 * @property {number[]} says a piece for each sentence
 * @property {number[]} lists one for each panel
 * @property {Place} [place]
 * @property {[title: string, text: string]} [error]
 * @property {Note[]} [notes]
 *
 * @typedef {object} Story
 * @property {string} title
 * @property {Record<string, string>} words
 * @property {string} space what stands between two sentences
 * @property {number} speed
 * @property {number} first the number of `steps[0]`
 * @property {string} [shortfall] what the page lacks of the run
 * @property {Step[]} steps
 * @property {{name: string, title: string, rows: number, fullest: number}[]} panels
 *   each with the most lines that it has, and the number of the step at which it has them
 * @property {{lines: number[][], code?: string}[]} files
 *   each line as pieces; and the exact text, where that has characters which are unsafe to show
 * @property {Piece[]} pieces
 * @property {Line[]} lines
 * @property {List[]} lists
 *
 * @typedef {object} Stop where a reader can be: at a step, and at one of its notes if it has any
 * @property {number} number the step's
 * @property {Step} step
 * @property {Note} [note]
 * @property {number} nth of the step's notes
 */

/** @type {Story} */
export const story = JSON.parse(document.getElementById('loopscope-story')?.textContent ?? '');

export const lastNumber = story.first + story.steps.length - 1;

/** @type {Stop[]} */
export const stops = story.steps.flatMap((step, index) =>
  (step.notes ?? [undefined]).map((note, nth) => ({
    number: story.first + index,
    step,
    note,
    nth,
  })),
);

/** @param {number} number @returns {Step | undefined} */
export const stepAt = (number) => story.steps[number - story.first];

/** One of the page's words, with its slots filled. @param {string} key @param {Record<string, string | number>} slots */
export const say = (key, slots = {}) =>
  story.words[key].replace(/\{(\w+)\}/g, (_slot, name) => String(slots[name]));

/** @param {number} list */
export function linesOf(list) {
  const parts = [];
  for (let at = list; at >= 0; at = story.lists[at][0]) parts.push(story.lists[at].slice(1));
  return parts.reverse().flat();
}

/** @param {number} line */
export const cellsOf = (line) => /** @type {Cell[]} */ (story.lines[line].slice(1));

/** @param {number[]} pieces */
export const textOf = (pieces) => pieces.map((piece) => story.pieces[piece][0]).join('');
