// A server's or a socket's hold on one of the loop's streams, which may come and go.
'use strict';

const { native } = require('./common');

class Handle {
  /** The stream's number; undefined while there is none. @type {number | undefined} */
  stream;
  #ref = true;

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

  /** @param {boolean} remote */
  endpoint(remote) {
    return this.stream === undefined ? undefined : native.endpoint(this.stream, remote);
  }
}

module.exports = { Handle };
