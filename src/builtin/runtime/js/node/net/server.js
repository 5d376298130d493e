// net.Server
'use strict';

const { defineMissing, refuseOptions } = require('../../core/unsupported');
const { checkSignal, checkType, codedError, invalidValue } = require('../../shared/errors');
const { queueTick } = require('../../shared/ticks');
const {
  addressError,
  checkPath,
  describeError,
  EventEmitter,
  native,
  parseArguments,
  resolveHost,
  showFrames,
  streamError,
  toPort,
} = require('./common');
const { Handle } = require('./handle');
const { ACCEPTED, HIGH_WATER_BYTES, Socket } = require('./socket');

/** @typedef {import('./types').Listener} Listener */

const DEFAULT_BACKLOG = 511;
/** How listening on every IPv6 address fails on a machine that has none. */
const NO_IPV6 = ['EAFNOSUPPORT', 'EADDRNOTAVAIL', 'EINVAL'];

/** What 'drop' tells of a connection; nothing on a Unix path. @param {number} stream */
function describeEnds(stream) {
  const [local, remote] = [false, true].map((isRemote) => native.endpoint(stream, isRemote));
  return (
    local && {
      __proto__: null,
      ...{ localAddress: local.address, localPort: local.port, localFamily: local.family },
      ...{ remoteAddress: remote?.address, remotePort: remote?.port, remoteFamily: remote?.family },
    }
  );
}

/**
 * Where listen() is to listen. A port counts before a path, even one that is left undefined.
 * @param {Record<string, any>} options
 * @returns {{port?: number, path?: string}}
 */
function placeOf(options) {
  refuseOptions(options, 'server.listen');
  const { path } = options;
  const port = 'port' in options ? (options.port ?? 0) : undefined;
  if (typeof port === 'number' || typeof port === 'string') {
    refuseOptions(options, 'server.listen on a port');
    return { port: toPort(port, 'options.port') };
  }
  if (typeof path === 'string' && !(Number(path) >= 0)) {
    refuseOptions(options, 'server.listen on a path');
    checkPath(path);
    return { path };
  }
  const isEmpty = !('port' in options || 'path' in options);
  throw invalidValue(
    'options',
    options,
    isEmpty ? 'must have the property "port" or "path"' : undefined,
  );
}

class Server extends EventEmitter {
  /** @type {number | undefined} */
  maxConnections;

  #handle = new Handle();
  /** @type {string | undefined} */
  #path;
  #connections = 0;
  /** Counts calls of listen() and close(), so that a late look-up of the host can be ignored. */
  #epoch = 0;

  /** @param {any} [options] @param {Listener} [listener] */
  constructor(options, listener) {
    super();
    if (typeof options === 'function') [options, listener] = [undefined, options];
    checkType(options ?? {}, 'options', 'object');
    refuseOptions(options, 'net.Server');
    const { highWaterMark = HIGH_WATER_BYTES, keepAliveInitialDelay = 0 } = options ?? {};
    checkType(keepAliveInitialDelay, 'options.keepAliveInitialDelay', 'number');
    checkType(highWaterMark, 'options.highWaterMark', 'number');
    this.highWaterMark = highWaterMark < 0 ? HIGH_WATER_BYTES : highWaterMark;
    this.noDelay = Boolean(options?.noDelay);
    this.keepAlive = Boolean(options?.keepAlive);
    /** In seconds, as Node keeps it. */
    this.keepAliveInitialDelay = Math.max(0, Math.trunc(keepAliveInitialDelay / 1000));
    this.allowHalfOpen = Boolean(options?.allowHalfOpen);
    this.pauseOnConnect = Boolean(options?.pauseOnConnect);
    if (typeof listener === 'function') this.on('connection', listener);
  }

  get listening() {
    return this.#handle.stream !== undefined;
  }

  /** @param {any[]} args */
  listen(...args) {
    if (this.listening) {
      const message = 'Listen method has been called more than once without closing.';
      throw codedError(Error, 'ERR_SERVER_ALREADY_LISTEN', message);
    }
    const { options, callback, backlog: given } = parseArguments(args);
    const { host } = options;
    const { path, port } = placeOf(options);
    const backlog = options.backlog || given || DEFAULT_BACKLOG;
    const epoch = ++this.#epoch;
    if (callback) this.once('listening', callback);
    if (options.signal !== undefined) this.#closeOn(options.signal);
    if (path || !host) {
      this.#bind(path ?? '::', port, backlog, !path);
      return this;
    }
    checkType(host, 'hostname', 'string');
    resolveHost(host, 'server.listen', (error, address) => {
      if (epoch !== this.#epoch) return;
      if (error) this.emit('error', error);
      else this.#bind(address, port, backlog, false);
    });
    return this;
  }

  /** @param {any} signal */
  #closeOn(signal) {
    checkSignal(signal);
    const close = () => this.close();
    if (signal.aborted) return queueTick('server.listen', close);
    require('../../shared/event-target').listenForAbort(signal, close);
    this.once('close', () => signal.removeEventListener('abort', close));
  }

  /**
   * @param {string} address
   * @param {number | undefined} port
   * @param {number} backlog
   * @param {boolean} anyAddress
   * @returns {void}
   */
  #bind(address, port, backlog, anyAddress) {
    const stream = this.#handle.open(port === undefined);
    const status = native.listen(
      stream,
      (...args) => this.#accept(...args),
      address,
      port,
      backlog,
    );
    if (status === 0) {
      this.#path = port === undefined ? address : undefined;
      queueTick('server.listen', () => this.listening && this.emit('listening'));
      return;
    }
    this.#handle.close();
    if (anyAddress && NO_IPV6.includes(describeError(status).code)) {
      return this.#bind('0.0.0.0', port, backlog, false);
    }
    const error = addressError(status, 'listen', address, port);
    queueTick('server.listen', () => this.emit('error', error));
  }

  /** @param {number} status @param {number} stream */
  #accept(status, stream) {
    if (status < 0) {
      this.emit('error', streamError(status, 'accept'));
    } else if (this.#connections >= (this.maxConnections ?? Infinity)) {
      const ends = describeEnds(stream);
      native.close(stream);
      this.emit('drop', ...(ends ? [ends] : []));
    } else {
      const closed = () => {
        this.#connections--;
        this.#closeIfIdle();
      };
      const { allowHalfOpen, highWaterMark, keepAlive, noDelay } = this;
      const socket = new Socket({
        ...{ allowHalfOpen, highWaterMark, keepAlive, noDelay },
        keepAliveInitialDelay: this.keepAliveInitialDelay * 1000,
        [ACCEPTED]: { stream, closed, paused: this.pauseOnConnect },
      });
      this.#connections++;
      this.emit('connection', Object.assign(socket, { server: this }));
    }
  }

  /** @param {Listener} [callback] */
  close(callback) {
    this.#epoch++;
    if (typeof callback === 'function') {
      const notRunning = () =>
        callback(codedError(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.'));
      this.once('close', this.listening ? callback : notRunning);
    }
    this.#handle.close();
    this.#closeIfIdle();
    return this;
  }

  /** A server's 'close' is a tick, unlike a socket's, and waits for the last connection. */
  #closeIfIdle() {
    if (!this.listening && this.#connections === 0)
      queueTick('server.close', () => this.emit('close'));
  }

  /** @param {Error} error @param {string} event @param {Socket} socket */
  [Symbol.for('nodejs.rejection')](error, event, socket) {
    if (event === 'connection') socket.destroy(error);
    else this.emit('error', error);
  }

  address() {
    return this.#path ?? this.#handle.endpoint(false) ?? null;
  }

  /** @param {Listener} callback */
  getConnections(callback) {
    const count = this.#connections;
    queueTick('server.getConnections', () => callback(null, count));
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
}

showFrames(Server, 'server', ['close', 'listen']);
defineMissing(Server.prototype, 'server');

module.exports = { Server };
