// A server's or a socket's hold on one of the loop's streams, which may come and go.
'use strict';

const { native } = require('./common');

/** The usual setting of the system, which Node leaves alone when it is given no delay. */
const DEFAULT_KEEP_ALIVE_S = 7200;

class Handle {
  /** The stream's number; undefined while there is none. @type {number | undefined} */
  stream;
  #ref = true;
  #noDelay = false;
  /** Seconds of silence before the first probe; 0 for no probes. */
  #keepAlive = 0;

  /** @param {boolean} unixPath */
  open(unixPath) {
    this.stream ??= native.open(unixPath);
    this.setRef(this.#ref);
    return this.stream;
  }

  /** Returns whether there was a stream, so that `done` will be called. @param {() => void} [done] */
  close(done) {
    if (this.stream === undefined) return false;
    native.close(this.stream, done);
    this.stream = undefined;
    return true;
  }

  /** Holds for later streams too. @param {boolean} ref */
  setRef(ref) {
    this.#ref = ref;
    if (this.stream !== undefined) native.setRef(this.stream, ref);
  }

  /** @param {boolean} noDelay */
  setNoDelay(noDelay) {
    this.#noDelay = noDelay;
    if (this.stream !== undefined) native.setNoDelay(this.stream, noDelay);
  }

  /** @param {unknown} enable @param {any} delayMs */
  setKeepAlive(enable, delayMs) {
    const seconds = Math.trunc(delayMs / 1000);
    this.#keepAlive = enable ? (seconds > 0 ? seconds : DEFAULT_KEEP_ALIVE_S) : 0;
    if (this.stream !== undefined)
      native.setKeepAlive(this.stream, Boolean(enable), this.#keepAlive);
  }

  /** Gives a new connection what was set before there was one. */
  applySettings() {
    if (this.#noDelay) this.setNoDelay(true);
    if (this.#keepAlive) this.setKeepAlive(true, this.#keepAlive * 1000);
  }

  /** @param {boolean} remote */
  endpoint(remote) {
    return this.stream === undefined ? undefined : native.endpoint(this.stream, remote);
  }
}

module.exports = { Handle };
