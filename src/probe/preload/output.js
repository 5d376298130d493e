// Traces what the process writes to its standard output and error.
'use strict';

const fs = require('node:fs');
const { addon } = require('./addon.js');
const { apply, wrap } = require('./wrap.js');

/** A child of `node --test` also sends its results down stdout, in V8's binary format. */
const sendsResults = process.env.NODE_TEST_CONTEXT === 'child-v8';
const V8_FORMAT_MARK = 0xff;

const DEVICES = new Map([
  ['/dev/stdout', 1],
  ['/dev/stderr', 2],
]);

/** A stream on a file writes with fs.writeSync(), which must not trace the same text again. */
let inStream = false;

/** @type {(fd: number, chunk: unknown, encoding?: unknown, later?: boolean) => void} */
function trace(fd, chunk, encoding, later = false) {
  if (typeof chunk === 'string') {
    const isRecoded = typeof encoding === 'string' && Buffer.isEncoding(encoding);
    addon.output(
      fd,
      isRecoded && encoding !== 'utf8' ? Buffer.from(chunk, encoding) : chunk,
      later,
    );
  } else if (Buffer.isBuffer(chunk) && !(sendsResults && chunk[0] === V8_FORMAT_MARK)) {
    addon.output(fd, chunk, later);
  }
}

/** @type {(original: Function, self: unknown, args: unknown[]) => unknown} */
function writeThrough(original, self, args) {
  const outer = inStream;
  inStream = true;
  try {
    return apply(original, self, args);
  } finally {
    inStream = outer;
  }
}

/** @type {(stream: object, fd: number) => void} */
function watchStream(stream, fd) {
  wrap(stream, '_write', (original, self, args) => {
    trace(fd, args[0], args[1]);
    return writeThrough(original, self, args);
  });
  wrap(stream, '_writev', (original, self, args) => {
    for (const { chunk, encoding } of args[0]) trace(fd, chunk, encoding);
    return writeThrough(original, self, args);
  });
}

/**
 * Loggers write to the descriptors directly, with fs.write(fd, text) or (fd, bytes, offset, length).
 * @type {import('./wrap.js').Trap}
 */
function traceDirectWrite(original, self, args) {
  const result = apply(original, self, args);
  const [fd, data, offset, length] = args;
  if (inStream || (fd !== 1 && fd !== 2)) return result;
  const later = result === undefined;
  if (ArrayBuffer.isView(data)) {
    const from = typeof offset === 'number' ? offset : (offset?.offset ?? 0);
    const count = result ?? (typeof length === 'number' ? length : data.byteLength - from);
    trace(fd, Buffer.from(data.buffer, data.byteOffset + from, count), undefined, later);
  } else {
    trace(fd, data, length, later);
  }
  return result;
}

/**
 * Node makes the two streams on first use, which takes long enough to reorder timers. So they are
 * watched from then, and not made early.
 * @param {<T>(action: () => T) => T} withoutTracing their handles keep nothing waiting
 */
function watchOutput(withoutTracing) {
  ['stdout', 'stderr'].forEach((name, index) => {
    const descriptor = Object.getOwnPropertyDescriptor(process, name);
    let isWatched = false;
    const get = () => {
      const stream = withoutTracing(() => descriptor?.get?.call(process));
      if (!isWatched) watchStream(stream, index + 1);
      isWatched = true;
      return stream;
    };
    if (descriptor?.get) Object.defineProperty(process, name, { ...descriptor, get });
  });
  wrap(fs, 'write', traceDirectWrite);
  wrap(fs, 'writeSync', traceDirectWrite);
  wrap(fs, 'writeFileSync', (original, self, args) => {
    const [file, data, options] = args;
    const fd = DEVICES.get(file) ?? file;
    if (fd !== 1 && fd !== 2) return apply(original, self, args);
    trace(fd, data, options?.encoding ?? options);
    return writeThrough(original, self, args);
  });
}

module.exports = { watchOutput };
