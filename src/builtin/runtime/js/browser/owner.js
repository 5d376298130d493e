// What any node can reach in the document that owns it. document.js, which is built from nodes,
// fills this in, and every class of node is handed to scripts through it.
'use strict';

/**
 * @typedef {object} Owner
 * @property {import('./document').Document} document
 * @property {typeof import('./node').Node} Node
 * @property {typeof import('./text').Text} Text
 * @property {() => typeof import('./lookup')} lookup
 * @property {() => typeof import('./html')} html
 * @property {import('./element').Element | null} [insertionPoint] where the parser waits for a script
 * @property {() => void} [afterInsertion] set while a script element that was made has yet to run
 */

exports.owner = /** @type {Owner} */ ({});

/** The key of an element's method that forgets what has been entered into it. */
exports.forgetEntry = Symbol('forgetEntry');
