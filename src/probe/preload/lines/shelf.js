// Rewritten code, shared by the processes of one run: a test runner may start one for each file,
// and rewriting the same library in each would take longer than the tests. It is kept in a nameless
// file of loopscope's, to which each only appends: two lengths, a key, and the code.
'use strict';

const { fstatSync, openSync, readSync, writeSync } = require('node:fs');

const MAX_BYTES = 64 * 1024 * 1024;
const HEAD_BYTES = 8;

class Shelf {
  /** @type {Map<string, {at: number, length: number}>} */
  #index = new Map();
  /** How far that reaches. */
  #end = 0;
  #fd;

  /** @param {string} address */
  constructor(address) {
    try {
      this.#fd = openSync(address, 'a+');
    } catch {
      // Each file is then rewritten anew.
    }
  }

  /** @type {(fd: number, at: number, length: number) => Buffer} */
  #read(fd, at, length) {
    const bytes = Buffer.allocUnsafeSlow(length);
    return bytes.subarray(0, readSync(fd, bytes, 0, length, at));
  }

  /** @param {number} fd */
  #catchUp(fd) {
    for (const { size } = fstatSync(fd); this.#end + HEAD_BYTES <= size;) {
      const head = this.#read(fd, this.#end, HEAD_BYTES);
      const [keyLength, length] = [head.readUInt32LE(0), head.readUInt32LE(4)];
      const at = this.#end + HEAD_BYTES + keyLength;
      if (at + length > size) return;
      this.#index.set(this.#read(fd, at - keyLength, keyLength).toString(), { at, length });
      this.#end = at + length;
    }
  }

  /** @type {(key: string, make: () => string) => string} */
  get(key, make) {
    const fd = this.#fd;
    if (fd === undefined) return make();
    if (!this.#index.has(key)) this.#catchUp(fd);
    const found = this.#index.get(key);
    if (found) return this.#read(fd, found.at, found.length).toString();
    const code = make();
    const entry = Buffer.from(`${' '.repeat(HEAD_BYTES)}${key}${code}`);
    const keyLength = Buffer.byteLength(key);
    entry.writeUInt32LE(keyLength, 0);
    entry.writeUInt32LE(entry.length - HEAD_BYTES - keyLength, 4);
    if (this.#end < MAX_BYTES) writeSync(fd, entry);
    return code;
  }
}

module.exports = { Shelf };
