// process.stdout and process.stderr, which behave as they do on a pipe: each write is synchronous.
'use strict';

const host = require('../core/host');
const { api, write } = require('../core/native');

/** The state of a stream that never holds anything back, and never ends. */
const IDLE = {
  closed: false,
  destroyed: false,
  errored: null,
  writableCorked: 0,
  writableEnded: false,
  writableFinished: false,
  writableLength: 0,
  writableNeedDrain: false,
  writableObjectMode: false,
};

/** @param {number} fd @param {string} name such as 'process.stdout' */
exports.openStream = function (fd, name) {
  const EventEmitter = require('./events');
  const errors = require('../shared/errors');

  /** @param {unknown} chunk @param {string | Function} [encoding] @param {Function} [callback] */
  function writeChunk(chunk, encoding, callback) {
    if (typeof chunk === 'string') {
      const isEncoded = typeof encoding === 'string' && encoding !== 'utf8';
      write(fd, isEncoded ? require('./buffer').Buffer.from(chunk, encoding) : chunk);
    } else if (chunk instanceof Uint8Array) {
      write(fd, chunk);
    } else {
      const expected = 'of type string or an instance of Buffer, TypedArray, or DataView';
      throw errors.invalidArgType('chunk', expected, chunk);
    }
    const done = typeof encoding === 'function' ? encoding : callback;
    if (typeof done === 'function')
      require('../shared/ticks').queueTick(`${name}.write`, done, [null]);
    return true;
  }

  const stream = Object.assign(new EventEmitter(), {
    fd,
    writable: true,
    ...IDLE,
    write: api(`${name}.write`, writeChunk),
  });
  require('../core/unsupported').defineMissing(stream, 'stdio', name);
  // From here on the script may patch the stream, and the console writes through it.
  const { print } = host;
  host.print = (to, text) => (to === fd ? stream.write(text) : print(to, text));
  return stream;
};
