// The sending half of a socket: one write at a time, with the callbacks, 'drain' and 'finish' coming
// when one of Node's writable streams would give them.
'use strict';

const { codedError } = require('../../shared/errors');
const { queueTick } = require('../../shared/ticks');
const { Buffer } = require('../buffer');

/** @typedef {(error: Error | null) => void} Callback */
/** @typedef {{bytes: Uint8Array, callback?: Callback}} Write */

/** @param {string} method */
function destroyedError(method) {
  const message = `Cannot call ${method} after a stream was destroyed`;
  return codedError(Error, 'ERR_STREAM_DESTROYED', message);
}

class Outbox {
  /** @type {Write[]} */
  waiting = [];
  /** Of the writes that wait, and the one under way. */
  length = 0;
  busy = false;
  corks = 0;
  needsDrain = false;
  ending = false;
  shutDown = false;
  finished = false;
  /** @type {Callback[]} */
  endCallbacks = [];
  /** @type {Error | undefined} */
  failure;

  /**
   * @param {import('./socket').Socket} socket
   * @param {{send(bytes: Uint8Array, done: Callback): void, shutdown(done: () => void): void, finished(): void}} owner
   *   `send` calls `done` before it returns if the kernel takes everything at once
   */
  constructor(socket, owner) {
    this.socket = socket;
    this.owner = owner;
  }

  /** Returns whether there is room for more. @param {Write} write */
  add(write) {
    this.waiting.push(write);
    this.length += write.bytes.length;
    this.flush();
    const hasRoom = this.length === 0 || this.length < this.socket.writableHighWaterMark;
    this.needsDrain ||= !hasRoom;
    return hasRoom;
  }

  flush() {
    if (this.busy || this.corks > 0 || this.waiting.length === 0 || this.socket.destroyed) return;
    const writes = this.waiting.splice(0);
    const bytes =
      writes.length > 1 ? Buffer.concat(writes.map((write) => write.bytes)) : writes[0].bytes;
    const callbacks = writes.flatMap((write) => write.callback ?? []);
    let atOnce = true;
    this.busy = true;
    this.owner.send(bytes, (error) => {
      this.busy = false;
      this.length -= bytes.length;
      if (!error) this.flush();
      if (!atOnce) this.report(callbacks, error);
      else if (error || callbacks.length > 0 || this.needsDrain || this.ending) {
        queueTick('socket.write', () => this.report(callbacks, error));
      }
    });
    atOnce = false;
  }

  /** @param {Callback[]} callbacks @param {Error | null} error */
  report(callbacks, error) {
    if (!error && this.needsDrain && this.length === 0 && !this.ending && !this.socket.destroyed) {
      this.needsDrain = false;
      this.socket.emit('drain');
    }
    for (const callback of callbacks) callback(error);
    if (!error && !this.socket.destroyed) return this.shutDownIfEmpty();
    this.failure ??= error ?? undefined;
    this.failUnsent();
    this.socket.destroy(this.failure);
  }

  /** @param {Callback} [callback] */
  end(callback) {
    if (callback && (this.finished || this.socket.destroyed)) {
      const error = this.finished
        ? codedError(
            Error,
            'ERR_STREAM_ALREADY_FINISHED',
            'Cannot call end after a stream was finished',
          )
        : destroyedError('end');
      queueTick('socket.end', () => callback(error));
    } else if (callback) {
      this.endCallbacks.push(callback);
    }
    if (this.socket.destroyed) return;
    this.corks = 0;
    this.flush();
    this.ending = true;
    this.shutDownIfEmpty();
  }

  shutDownIfEmpty() {
    if (!this.ending || this.busy || this.shutDown || this.socket.destroyed) return;
    this.shutDown = true;
    this.owner.shutdown(() => {
      if (!this.socket.destroyed) queueTick('socket.finish', () => this.finish());
    });
  }

  finish() {
    this.finished = true;
    for (const callback of this.endCallbacks.splice(0)) callback(null);
    this.socket.emit('finish');
    this.owner.finished();
  }

  /** The socket is being destroyed. A write under way reports first. @param {Error} [error] */
  abandon(error) {
    this.failure = error;
    if (this.busy || this.waiting.length + this.endCallbacks.length === 0) return;
    queueTick('socket.destroy', () => this.failUnsent());
  }

  failUnsent() {
    for (const { callback } of this.waiting.splice(0))
      callback?.(this.failure ?? destroyedError('write'));
    for (const callback of this.endCallbacks.splice(0))
      callback(this.failure ?? destroyedError('end'));
  }
}

module.exports = { destroyedError, Outbox };
