// Two ways to consume a socket, built on its events alone.
'use strict';

const { codedError } = require('../../shared/errors');

/** @typedef {import('./socket').Socket} Socket */

/** @param {Socket} socket @param {any} destination @param {{end?: boolean}} [options] */
function pipe(socket, destination, options) {
  const { stdout, stderr } = /** @type {any} */ (require('../process'));
  socket.on('data', (chunk) => {
    if (destination.write(chunk) !== false) return;
    socket.pause();
    destination.once('drain', () => socket.resume());
  });
  if (options?.end !== false && destination !== stdout && destination !== stderr) {
    socket.once('end', () => destination.end());
  }
  destination.emit?.('pipe', socket);
  socket.resume();
}

/** For `for await`; leaving the loop destroys the socket. @param {Socket} socket */
async function* chunksOf(socket) {
  /** @type {import('./types').Listener} */
  let wake = () => {};
  let failure;
  socket.on('error', (error) => (failure = error));
  for (const event of ['readable', 'end', 'error', 'close']) socket.on(event, () => wake());
  try {
    while (socket.readable) {
      const chunk = socket.read();
      if (chunk !== null) yield chunk;
      else await new Promise((resolve) => (wake = resolve));
    }
    if (failure) throw failure;
    if (!socket.readableEnded)
      throw codedError(Error, 'ERR_STREAM_PREMATURE_CLOSE', 'Premature close');
  } finally {
    socket.destroy();
  }
}

module.exports = { chunksOf, pipe };
