// The receiving half of a socket: holds what has arrived until the script takes it, and emits
// 'data', 'readable' and 'end' when one of Node's readable streams would.
'use strict';

const { codecOf, unfinishedUtf8 } = require('../../shared/encodings');
const { queueTick } = require('../../shared/ticks');
const { Buffer } = require('../buffer');

/**
 * How many bytes at the end must wait for more before they can be decoded.
 * @param {Uint8Array} bytes
 * @param {string} encoding
 */
function unfinishedTail(bytes, encoding) {
  const codec = codecOf(encoding);
  if (codec === codecOf('utf8')) return unfinishedUtf8(bytes);
  if (/^base64/i.test(encoding)) return bytes.length % 3;
  if (codec !== codecOf('utf16le')) return 0;
  const odd = bytes.length % 2;
  const endsInHighSurrogate = (bytes[bytes.length - odd - 1] & 0xfc) === 0xd8;
  return odd + (endsInHighSurrogate ? 2 : 0);
}

class Inbox {
  /** Buffers, or strings once there is an encoding. @type {any[]} */
  chunks = [];
  length = 0;
  /** Null until the script says either way. @type {boolean | null} */
  flowing = null;
  /** @type {any} */
  encoding = null;
  /** @type {any} */
  tail = Buffer.alloc(0);
  complete = false;
  endEmitted = false;
  /** The labels of the ticks that are queued. @type {Set<string>} */
  queued = new Set();

  /**
   * @param {import('./socket').Socket} socket
   * @param {{wantMore(): void, ended(): void}} owner
   */
  constructor(socket, owner) {
    this.socket = socket;
    this.owner = owner;
  }

  get full() {
    return this.length > 0 && this.length >= this.socket.readableHighWaterMark;
  }

  /** Queues a tick, unless the same one is queued already. @param {string} label @param {() => void} action */
  soon(label, action) {
    if (this.queued.has(label)) return;
    this.queued.add(label);
    queueTick(label, () => {
      this.queued.delete(label);
      if (!this.socket.destroyed) action();
    });
  }

  /** @param {any} buffer */
  decode(buffer) {
    if (!this.encoding) return buffer;
    const bytes = Buffer.concat([this.tail, buffer]);
    const end = bytes.length - unfinishedTail(bytes, this.encoding);
    this.tail = bytes.subarray(end);
    return bytes.toString(this.encoding, 0, end);
  }

  /** @param {string} encoding */
  setEncoding(encoding) {
    const held = this.encoding ? [] : this.chunks.splice(0);
    this.encoding = encoding;
    for (const buffer of held) {
      this.length -= buffer.length;
      this.hold(this.decode(buffer));
    }
  }

  /** @param {{length: number}} chunk */
  hold(chunk) {
    if (chunk.length > 0) this.chunks.push(chunk);
    this.length += chunk.length;
  }

  /** @param {Uint8Array} bytes */
  receive(bytes) {
    this.hold(this.decode(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)));
    if (this.flowing) this.flow();
    else this.announce();
  }

  receiveEnd() {
    if (this.encoding) this.hold(this.tail.toString(this.encoding));
    this.complete = true;
    this.socket.emit('readable');
    this.flow();
    this.take(0);
  }

  announce() {
    if (this.socket.listenerCount('readable') === 0 || this.length === 0) return;
    this.soon(
      'socket.readable',
      () => (this.length > 0 || this.complete) && this.socket.emit('readable'),
    );
  }

  flow() {
    while (this.flowing && this.length > 0) this.take(this.chunks[0].length);
  }

  /** Null if there is less than `size`, and more may come. @param {number} size */
  take(size) {
    const count = size > this.length && !this.complete ? 0 : Math.min(size, this.length);
    const chunk = count > 0 ? this.cut(count) : null;
    if (!this.complete) {
      if (!this.full || size > count) this.owner.wantMore();
    } else if (this.length === 0 && !this.endEmitted) {
      this.soon('socket.read', () => this.emitEnd());
    }
    if (chunk !== null) this.socket.emit('data', chunk);
    return chunk;
  }

  /** @param {number} count */
  cut(count) {
    this.length -= count;
    if (count === this.chunks[0].length) return this.chunks.shift();
    const all = this.encoding ? this.chunks.join('') : Buffer.concat(this.chunks);
    this.chunks = this.length > 0 ? [all.slice(count)] : [];
    return all.slice(0, count);
  }

  emitEnd() {
    this.endEmitted = true;
    this.socket.emit('end');
    this.owner.ended();
  }

  resume() {
    if (this.flowing) return;
    this.flowing = this.socket.listenerCount('readable') === 0;
    this.soon('socket.resume', () => {
      this.take(0);
      this.socket.emit('resume');
      this.flow();
    });
  }

  pause() {
    if (this.flowing === false) return;
    this.flowing = false;
    this.socket.emit('pause');
  }

  /** Listening is how a script says which way it reads. @param {unknown} event */
  noteListener(event) {
    if (event === 'data' && this.flowing !== false) this.resume();
    if (event === 'readable') {
      this.flowing = false;
      this.announce();
    }
  }
}

module.exports = { Inbox };
