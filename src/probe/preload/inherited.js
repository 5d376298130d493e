// What a synchronous child writes to a standard output or error that it inherits belongs to the call
// that ran it. So the child gets a file with no name, and this process writes that out again as the
// call returns, which traces it. Other children's output is kept by loopscope, as the terminal's.
'use strict';

const { closeSync, fstatSync, openSync, readSync, unlinkSync, writeSync } = require('node:fs');
const { settings } = require('./environment.js');
const { apply, binding, wrap } = require('./wrap.js');

const BLOCK_BYTES = 1 << 16;
const folder = process.env.TMPDIR || '/tmp';

/**
 * Only loopscope can wait for the bytes. A terminal, or the pipe to a parent, is left as it is.
 * @param {number} fd
 */
function leadsToLoopscope(fd) {
  const { dev, ino } = fstatSync(fd, { bigint: true });
  return settings.OUTLETS?.split(' ').includes(`${dev}:${ino}`);
}

/** @param {number} stream */
function openCapture(stream) {
  try {
    if (!leadsToLoopscope(stream)) return undefined;
    const path = `${folder}/loopscope-${process.pid}-${process.hrtime.bigint()}`;
    const fd = openSync(path, 'ax+', 0o600);
    unlinkSync(path);
    return fd;
  } catch {
    // The child must start all the same.
    return undefined;
  }
}

/** @param {{fd?: number}[]} stdio a child's descriptors, which this changes */
function divert(stdio) {
  return [1, 2].flatMap((stream) => {
    const heirs = stdio.filter(({ fd }) => fd === stream);
    const fd = heirs.length > 0 ? openCapture(stream) : undefined;
    if (fd === undefined) return [];
    for (const heir of heirs) heir.fd = fd;
    return { stream, fd };
  });
}

/** @param {{stream: number, fd: number}} capture */
function passOn({ stream, fd }) {
  const block = Buffer.allocUnsafeSlow(BLOCK_BYTES);
  for (let at = 0, count; (count = readSync(fd, block, 0, block.length, at)) > 0;) {
    try {
      at += writeSync(stream, block, 0, count);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EAGAIN') break;
    }
  }
  closeSync(fd);
}

function watchInheritedOutput() {
  wrap(binding('spawn_sync'), 'spawn', (original, self, args) => {
    const captures = divert(args[0].stdio);
    try {
      return apply(original, self, args);
    } finally {
      captures.forEach(passOn);
    }
  });
}

module.exports = { watchInheritedOutput };
