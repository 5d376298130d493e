// What diagnostics_channel leaves out about a connection: that a message has been read to its end,
// that a socket is written to, and that it is gone. A listener would be seen by the program, so
// these are stand-ins, and none is set up before the first request.
'use strict';

const { addon } = require('./addon.js');
const { apply, oncePerPrototype, watch, wrap } = require('./wrap.js');

/** @typedef {{onMessage: (parser: any) => void, onDestroy: (socket: any) => void}} Listener */

/** @type {Listener[]} */
const listeners = [];
/** @type {WeakSet<object>} */
const watchedParsers = new WeakSet();
let writesAreWatched = false;
/** @type {unknown} the latest socket's, which saves a walk up its prototypes */
let watchedDestroy;

/** @param {Listener} listener told of every watched connection, whoever asked for the watch */
function listenToConnections(listener) {
  listeners.push(listener);
}

/** @param {object} prototype */
function watchDestroy(prototype) {
  watch(prototype, 'destroy', (socket) => {
    for (const { onDestroy } of listeners) onDestroy(socket);
  });
}

/** @param {any} parser one of the HTTP parsers, which Node keeps in a pool */
function watchParser(parser) {
  if (!parser || watchedParsers.has(parser)) return;
  watchedParsers.add(parser);
  watch(parser, parser.constructor.kOnMessageComplete, (self) => {
    for (const { onMessage } of listeners) onMessage(self);
  });
}

/** @param {any} socket any duplex stream that carries HTTP/1 */
function watchConnection(socket) {
  watchParser(socket.parser);
  if (socket.destroy === watchedDestroy) return;
  oncePerPrototype(socket, 'destroy', watchDestroy);
  watchedDestroy = socket.destroy;
}

/**
 * The async id that a socket's reads call back under; 0 if it has none.
 * @param {any} socket
 * @returns {number}
 */
function idOfSocket(socket) {
  return socket._handle?.getAsyncId?.() ?? 0;
}

/** Call it only where `net` is loaded already. */
function watchWrites() {
  if (writesAreWatched) return;
  writesAreWatched = true;
  wrap(require('node:net').Socket.prototype, '_writeGeneric', (original, self, args) => {
    addon.noteWrite(idOfSocket(self));
    return apply(original, self, args);
  });
}

module.exports = { idOfSocket, listenToConnections, watchConnection, watchWrites };
