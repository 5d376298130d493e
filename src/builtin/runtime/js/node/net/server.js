// net.Server
'use strict';

const { checkType, codedError } = require('../../shared/errors');
const { queueTick } = require('../../shared/ticks');
const {
  addressError,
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
const { ACCEPTED, Socket } = require('./socket');

/** @typedef {import('./types').Listener} Listener */

const DEFAULT_BACKLOG = 511;
/** How listening on every IPv6 address fails on a machine that has none. */
const NO_IPV6 = ['EAFNOSUPPORT', 'EADDRNOTAVAIL', 'EINVAL'];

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
    const { options, callback } = parseArguments(args);
    const { path, host } = options;
    const backlog = options.backlog || DEFAULT_BACKLOG;
    const port = path ? undefined : toPort(options.port ?? 0, 'options.port');
    const epoch = ++this.#epoch;
    if (callback) this.once('listening', callback);
    if (options.signal)
      require('../../shared/event-target').listenForAbort(options.signal, () => this.close());
    if (path || !host) {
      this.#bind(path ?? '::', port, backlog, !path);
      return this;
    }
    resolveHost(String(host), 'server.listen', (error, address) => {
      if (epoch !== this.#epoch) return;
      if (error) this.emit('error', error);
      else this.#bind(address, port, backlog, false);
    });
    return this;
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
      native.close(stream);
      this.emit('drop');
    } else {
      const closed = () => {
        this.#connections--;
        this.#closeIfIdle();
      };
      const { allowHalfOpen, pauseOnConnect } = this;
      const socket = new Socket({ allowHalfOpen, pauseOnConnect, [ACCEPTED]: { stream, closed } });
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

module.exports = { Server };
