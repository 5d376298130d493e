// net.Socket: joins an Inbox and an Outbox to one of the loop's streams.
'use strict';

const { defineMissing, refuseOptions } = require('../../core/unsupported');
const {
  abortError,
  checkSignal,
  checkType,
  codedError,
  invalidArgType,
  invalidValue,
  outOfRange,
  toInteger,
} = require('../../shared/errors');
const { queueTick } = require('../../shared/ticks');
const { Buffer } = require('../buffer');
const {
  addressError,
  checkPath,
  describeError,
  EventEmitter,
  ipVersion,
  native,
  parseArguments,
  resolveHost,
  showFrames,
  streamError,
  toPort,
} = require('./common');
const { Handle } = require('./handle');
const { Inbox } = require('./inbox');
const { destroyedError, Outbox } = require('./outbox');
const { chunksOf, pipe } = require('./readers');

/** @typedef {import('./types').Listener} Listener */

/** The option with which a server hands over a connection: `{stream, closed, paused}`. */
const ACCEPTED = Symbol('accepted');
/** Node's default for what a socket holds, in either direction, before it pushes back. */
const HIGH_WATER_BYTES = 64 * 1024;
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** @param {Record<string, any>} options @param {string} own the option for one direction */
function toHighWaterMark(options, own) {
  const name = (options.highWaterMark ?? null) === null ? own : 'highWaterMark';
  const mark = options[name] ?? HIGH_WATER_BYTES;
  if (!Number.isInteger(mark) || mark < 0) throw invalidValue(`options.${name}`, mark);
  return mark;
}

/** @param {Record<string, any>} options of connect(), with a port */
function checkRoute(options) {
  const { host, port, autoSelectFamily, autoSelectFamilyAttemptTimeout } = options;
  checkType(host || '', 'options.host', 'string');
  if (typeof port !== 'number' && typeof port !== 'string') {
    throw invalidArgType('options.port', 'one of type number or string', port);
  }
  checkType(autoSelectFamily ?? true, 'options.autoSelectFamily', 'boolean');
  toInteger(autoSelectFamilyAttemptTimeout ?? 1, 'options.autoSelectFamilyAttemptTimeout', 1);
  refuseOptions(options, 'socket.connect to a port');
  if (!ipVersion(host || '')) refuseOptions(options, 'socket.connect to a name');
}

/** @param {unknown} chunk @param {any} encoding @returns {Uint8Array} */
function toBytes(chunk, encoding) {
  if (typeof chunk === 'string') return Buffer.from(chunk, encoding || 'utf8');
  if (ArrayBuffer.isView(chunk))
    return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  if (chunk === null) {
    throw codedError(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream');
  }
  throw invalidArgType(
    'chunk',
    'of type string or an instance of Buffer, TypedArray, or DataView',
    chunk,
  );
}

class Socket extends EventEmitter {
  connecting = false;
  destroyed = false;
  bytesRead = 0;
  bytesWritten = 0;
  /** @type {Error | null} */
  errored = null;
  /** @type {object | null} */
  server = null;

  #handle = new Handle();
  #reading = false;
  #readMark;
  #writeMark;
  /** Stops listening to the `signal` option. @type {(() => void) | undefined} */
  #forgetSignal;
  /** @type {import('./types').Endpoint | undefined} */
  #peer;
  /** @type {any} */
  #idleTimer;
  /** Tells the server that accepted this socket. @type {(() => void) | undefined} */
  #closed;
  /** @type {Inbox} */
  #inbox = new Inbox(this, {
    wantMore: () => this.#startReading(),
    ended: () => this.#inputEnded(),
  });
  /** @type {Outbox} */
  #outbox = new Outbox(this, {
    send: (bytes, done) => this.#send(bytes, done),
    shutdown: (done) => this.#shutdown(done),
    finished: () => this.#inbox.endEmitted && this.destroy(),
  });

  /** @param {any} [given] */
  constructor(given) {
    const options = typeof given === 'number' ? { fd: given } : { ...given };
    super(options);
    refuseOptions(options, 'net.Socket');
    const { encoding, keepAlive, keepAliveInitialDelay = 0, noDelay, signal } = options;
    checkType(keepAliveInitialDelay, 'options.keepAliveInitialDelay', 'number');
    this.#readMark = toHighWaterMark(options, 'readableHighWaterMark');
    this.#writeMark = toHighWaterMark(options, 'writableHighWaterMark');
    this.allowHalfOpen = Boolean(options.allowHalfOpen);
    if (encoding) this.setEncoding(encoding);
    this.#handle.setNoDelay(Boolean(noDelay));
    this.#handle.setKeepAlive(keepAlive, keepAliveInitialDelay);
    if (signal) this.#destroyOn(signal);
    if (!options[ACCEPTED]) return;
    ({ stream: this.#handle.stream, closed: this.#closed } = options[ACCEPTED]);
    this.#handle.applySettings();
    if (options[ACCEPTED].paused) this.#inbox.flowing = false;
    else this.#startReading();
  }

  /** @param {any} signal */
  #destroyOn(signal) {
    checkSignal(signal, 'signal');
    const abort = () => this.destroy(abortError(signal.reason));
    if (signal.aborted) {
      abort();
      return;
    }
    require('../../shared/event-target').listenForAbort(signal, abort);
    this.#forgetSignal = () => signal.removeEventListener('abort', abort);
  }

  /** @param {any[]} args */
  connect(...args) {
    const { options, callback } = parseArguments(args);
    const { path, host } = options;
    if (!path && options.port === undefined) {
      const message = 'The "options" or "port" or "path" argument must be specified';
      throw codedError(TypeError, 'ERR_MISSING_ARGS', message);
    }
    if (path) {
      checkType(path, 'options.path', 'string');
      checkPath(path);
    } else {
      checkRoute(options);
    }
    const port = path ? undefined : toPort(options.port, 'Port');
    if (callback) this.once('connect', callback);
    if (this.destroyed) this.#revive();
    this.connecting = true;
    this.#handle.open(Boolean(path));
    if (path) this.#connectTo(path, undefined);
    else this.#connectToHost(host || 'localhost', port);
    return this;
  }

  /** A destroyed socket may connect again. */
  #revive() {
    this.destroyed = this.#reading = false;
    this.#peer = undefined;
    this.errored = null;
    const { flowing, encoding } = this.#inbox;
    this.#inbox = Object.assign(new Inbox(this, this.#inbox.owner), { flowing, encoding });
    this.#outbox = new Outbox(this, this.#outbox.owner);
  }

  /** @param {string} host @param {number | undefined} port */
  #connectToHost(host, port) {
    resolveHost(host, 'net.connect', (error, address) => {
      if (address !== host && this.connecting) {
        this.emit('lookup', error, address || undefined, ipVersion(address) || undefined, host);
      }
      if (error) this.destroy(error);
      else this.#connectTo(address, port);
    });
  }

  /** @param {string} address @param {number | undefined} port */
  #connectTo(address, port) {
    if (this.#handle.stream === undefined) return;
    const attempt = [address, port, port === undefined ? undefined : ipVersion(address)];
    this.emit('connectionAttempt', ...attempt);
    if (this.#handle.stream === undefined) return;
    /** @param {number} status */
    const done = (status) => {
      if (this.destroyed) return;
      this.connecting = false;
      if (status < 0) {
        const error = addressError(status, 'connect', address, port);
        this.emit('connectionAttemptFailed', ...attempt, error);
        return this.destroy(error);
      }
      this.#handle.applySettings();
      this.#idleTimer?.refresh();
      this.emit('connect');
      this.emit('ready');
      if (this.#inbox.flowing !== false || this.listenerCount('readable') > 0) this.#startReading();
    };
    const status = native.connect(this.#handle.stream, done, address, port);
    if (status < 0) this.destroy(addressError(status, 'connect', address, port));
  }

  // Reading.

  #startReading() {
    if (this.#reading || this.connecting || this.#handle.stream === undefined) return;
    this.#reading = true;
    const status = native.startReading(this.#handle.stream, (...args) => this.#received(...args));
    if (status < 0) this.destroy(streamError(status, 'read'));
  }

  /** @param {number} status @param {Uint8Array} bytes */
  #received(status, bytes) {
    this.#idleTimer?.refresh();
    if (status < 0) {
      if (describeError(status).code === 'EOF') this.#inbox.receiveEnd();
      else this.destroy(streamError(status, 'read'));
      return;
    }
    this.bytesRead += bytes.length;
    this.#inbox.receive(bytes);
    if (this.#inbox.full && this.#handle.stream !== undefined) {
      this.#reading = false;
      native.stopReading(this.#handle.stream);
    }
  }

  #inputEnded() {
    if (this.writable && !this.allowHalfOpen) queueTick('socket.end', () => this.end());
    else if (this.#outbox.finished) this.destroy();
  }

  /** @param {string | symbol} event @param {Listener} listener */
  on(event, listener) {
    super.on(event, listener);
    this.#inbox.noteListener(event);
    return this;
  }

  /** @param {string | symbol} event @param {Listener} listener */
  addListener(event, listener) {
    return this.on(event, listener);
  }

  /** @param {number} [size] */
  read(size) {
    return this.#inbox.take(size ?? this.#inbox.length);
  }
  pause() {
    this.#inbox.pause();
    return this;
  }
  resume() {
    this.#inbox.resume();
    return this;
  }
  isPaused() {
    return this.#inbox.flowing === false;
  }

  setEncoding(encoding = 'utf8') {
    if (!Buffer.isEncoding(encoding)) {
      throw codedError(TypeError, 'ERR_UNKNOWN_ENCODING', `Unknown encoding: ${encoding}`);
    }
    this.#inbox.setEncoding(encoding);
    return this;
  }

  /** @param {unknown} destination @param {{end?: boolean}} [options] */
  pipe(destination, options) {
    pipe(this, destination, options);
    return destination;
  }

  [Symbol.asyncIterator]() {
    return chunksOf(this);
  }

  // Writing.

  /** @param {unknown} chunk @param {any} [encoding] @param {any} [callback] */
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') [encoding, callback] = [undefined, encoding];
    if (typeof callback !== 'function') callback = undefined;
    const bytes = toBytes(chunk, encoding);
    if (this.writable) {
      this.bytesWritten += bytes.length;
      return this.#outbox.add({ bytes, callback });
    }
    const error = this.#whyUnwritable();
    if (callback) queueTick('socket.write', () => callback(error));
    this.destroy(error);
    return false;
  }

  #whyUnwritable() {
    if (!this.#outbox.ending) return destroyedError('write');
    return this.#inbox.endEmitted && !this.allowHalfOpen
      ? codedError(Error, 'EPIPE', 'This socket has been ended by the other party')
      : codedError(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end');
  }

  /** @param {Uint8Array} bytes @param {(error: Error | null) => void} done */
  #send(bytes, done) {
    if (this.connecting) return this.#sendOnceConnected(bytes, done);
    if (this.#handle.stream === undefined)
      return done(codedError(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed'));
    this.#idleTimer?.refresh();
    /** @param {number} status */
    const settle = (status) =>
      done(status < 0 && !this.destroyed ? streamError(status, 'write') : null);
    const taken = native.tryWrite(this.#handle.stream, bytes);
    if (taken < 0 || taken === bytes.length) return settle(taken);
    const status = native.write(this.#handle.stream, settle, bytes.subarray(taken));
    if (status < 0) settle(status);
  }

  /** @param {Uint8Array} bytes @param {(error: Error | null) => void} done */
  #sendOnceConnected(bytes, done) {
    const message = 'Socket closed before the connection was established';
    const fail = () => done(codedError(Error, 'ERR_SOCKET_CLOSED_BEFORE_CONNECTION', message));
    this.once('close', fail);
    this.once('connect', () => {
      this.off('close', fail);
      this.#send(bytes, done);
    });
  }

  /** @param {() => void} done */
  #shutdown(done) {
    if (this.connecting) this.once('connect', () => this.#shutdown(done));
    else if (this.#handle.stream === undefined || native.shutdown(this.#handle.stream, done) < 0)
      done();
  }

  /** @param {any[]} args a last chunk and its encoding, then a callback: each is optional */
  end(...args) {
    const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
    if (args[0] !== undefined && args[0] !== null) this.write(args[0], args[1]);
    this.#outbox.end(callback);
    return this;
  }

  cork() {
    this.#outbox.corks++;
  }

  uncork() {
    this.#outbox.corks = Math.max(0, this.#outbox.corks - 1);
    this.#outbox.flush();
  }

  // Closing.

  /** @param {Error} [error] */
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this.connecting = false;
    this.errored = error ?? null;
    this.#idleTimer?.close();
    this.#idleTimer = undefined;
    this.#forgetSignal?.();
    this.#outbox.abandon(error);
    if (error) queueTick('socket.error', () => this.emit('error', error));
    const wasOpen = this.#handle.close(() => this.emit('close', Boolean(error)));
    if (!wasOpen) queueTick('socket.destroy', () => this.emit('close'));
    this.#closed?.();
    this.#closed = undefined;
    return this;
  }

  destroySoon() {
    if (this.#outbox.finished) this.destroy();
    else this.end().once('finish', () => this.destroy());
  }

  // Settings and state.

  /** @param {number} ms of silence before 'timeout'; 0 for never @param {Listener} [callback] */
  setTimeout(ms, callback) {
    if (this.destroyed) return this;
    checkType(ms, 'msecs', 'number');
    if (!(ms >= 0 && ms < Infinity)) throw outOfRange('msecs', 'a non-negative finite number', ms);
    if (callback !== undefined) checkType(callback, 'callback', 'function');
    this.timeout = ms;
    this.#idleTimer?.close();
    this.#idleTimer = undefined;
    if (ms > 0) {
      this.#idleTimer = require('../timers/callbacks')
        .setTimeout(() => this.emit('timeout'), Math.min(ms, MAX_TIMEOUT_MS))
        .unref();
    }
    if (callback) this[ms > 0 ? 'once' : 'off']('timeout', callback);
    return this;
  }

  setNoDelay(enable = true) {
    this.#handle.setNoDelay(Boolean(enable));
    return this;
  }

  setKeepAlive(enable = false, delayMs = 0) {
    this.#handle.setKeepAlive(enable, delayMs);
    return this;
  }

  ref() {
    this.#handle.setRef(true);
    return this;
  }

  unref() {
    this.#handle.setRef(false);
    return this;
  }

  /** Once asked for, it is remembered after the connection has gone. */
  get #remote() {
    return (this.#peer ??= this.#handle.endpoint(true));
  }

  address() {
    return this.#handle.endpoint(false) ?? {};
  }
  get localAddress() {
    return this.#handle.endpoint(false)?.address;
  }
  get localFamily() {
    return this.#handle.endpoint(false)?.family;
  }
  get localPort() {
    return this.#handle.endpoint(false)?.port;
  }
  get remoteAddress() {
    return this.#remote?.address;
  }
  get remoteFamily() {
    return this.#remote?.family;
  }
  get remotePort() {
    return this.#remote?.port;
  }
  get pending() {
    return this.#handle.stream === undefined || this.connecting;
  }
  get closed() {
    return this.destroyed;
  }
  get readable() {
    return !this.destroyed && !this.#inbox.endEmitted;
  }
  get readableEncoding() {
    return this.#inbox.encoding;
  }
  get readableHighWaterMark() {
    return this.#readMark;
  }
  get readableObjectMode() {
    return false;
  }
  get readableEnded() {
    return this.#inbox.endEmitted;
  }
  get readableFlowing() {
    return this.#inbox.flowing;
  }
  get readableLength() {
    return this.#inbox.length;
  }
  get writable() {
    return !this.destroyed && !this.#outbox.ending;
  }
  get bufferSize() {
    return this.#handle.stream === undefined ? undefined : this.writableLength;
  }
  get writableCorked() {
    return this.#outbox.corks;
  }
  get writableHighWaterMark() {
    return this.#writeMark;
  }
  get writableObjectMode() {
    return false;
  }
  get writableEnded() {
    return this.#outbox.ending;
  }
  get writableFinished() {
    return this.#outbox.finished;
  }
  get writableLength() {
    return this.#outbox.length;
  }
  get writableNeedDrain() {
    return this.#outbox.needsDrain;
  }

  get readyState() {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  }
}

showFrames(Socket, 'socket', [
  'connect',
  'destroy',
  'end',
  'pause',
  'pipe',
  'resume',
  'setTimeout',
  'write',
]);
defineMissing(Socket.prototype, 'socket');

module.exports = { ACCEPTED, HIGH_WATER_BYTES, Socket };
