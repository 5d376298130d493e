// process.stdout and process.stderr, which behave as they do on a pipe: each write is synchronous.
'use strict';

const { api, write } = require('./native');

/**
 * The streams that the script has touched, by descriptor.
 * @type {{write(text: string): unknown}[]}
 */
const streams = [];

/**
 * Writes for the console, through the stream if the script may have patched it.
 * @param {number} fd
 * @param {string} text
 */
exports.print = function (fd, text) {
  if (streams[fd]) streams[fd].write(text);
  else write(fd, text);
};

/** @param {number} fd @param {string} name such as 'process.stdout' */
exports.openStream = function (fd, name) {
  const EventEmitter = require('./lib/events');
  const errors = require('./errors');

  /** @param {unknown} chunk @param {string | Function} [encoding] @param {Function} [callback] */
  function writeChunk(chunk, encoding, callback) {
    if (typeof chunk === 'string') {
      const isEncoded = typeof encoding === 'string' && encoding !== 'utf8';
      write(fd, isEncoded ? require('./lib/buffer').Buffer.from(chunk, encoding) : chunk);
    } else if (chunk instanceof Uint8Array) {
      write(fd, chunk);
    } else {
      const expected = 'of type string or an instance of Buffer, TypedArray, or DataView';
      throw errors.invalidArgType('chunk', expected, chunk);
    }
    const done = typeof encoding === 'function' ? encoding : callback;
    if (typeof done === 'function') require('./ticks').queueTick(`${name}.write`, done, [null]);
    return true;
  }

  const stream = Object.assign(new EventEmitter(), {
    fd,
    writable: true,
    write: api(`${name}.write`, writeChunk),
  });
  errors.defineUnsupported(stream, name, [
    'clearLine',
    'cork',
    'cursorTo',
    'end',
    'moveCursor',
    'uncork',
  ]);
  streams[fd] = stream;
  return stream;
};
