// Traces what a child process writes to a standard output or error that it inherits.
//
// Where loopscope would throw those bytes away, the child gets a file with no name instead. Unlike
// a pipe, that needs no reader, so the child neither blocks nor dies for want of one.
'use strict';

const { closeSync, fstatSync, openSync, readSync, statSync, unlinkSync } = require('node:fs');
const { addon } = require('./addon.js');
const { settings } = require('./environment.js');
const { apply, binding, wrap } = require('./wrap.js');

const BLOCK_BYTES = 1 << 20;
const folder = process.env.TMPDIR || '/tmp';

/** @typedef {{stream: number, fd: number, offset: number}} Capture */

/** @type {Set<Capture>} those of the children that are running */
const running = new Set();

/** @param {import('node:fs').BigIntStats} status */
const identify = ({ dev, ino }) => `${dev}:${ino}`;

/**
 * A terminal, or the pipe to a parent process, is left as it is.
 * @param {number} fd
 */
function isThrownAway(fd) {
  const sinks = [settings.SINK, identify(statSync('/dev/null', { bigint: true }))];
  return sinks.includes(identify(fstatSync(fd, { bigint: true })));
}

/** @type {(stream: number) => Capture | undefined} */
function newCapture(stream) {
  try {
    if (!settings.SINK || !isThrownAway(stream)) return undefined;
    const path = `${folder}/loopscope-${process.pid}-${process.hrtime.bigint()}`;
    const fd = openSync(path, 'ax+', 0o600);
    unlinkSync(path);
    return { stream, fd, offset: 0 };
  } catch {
    // The child must start all the same.
    return undefined;
  }
}

/** @param {{fd?: number}[]} stdio a child's descriptors, which this changes */
function divert(stdio) {
  return [1, 2].flatMap((stream) => {
    const heirs = stdio.filter(({ fd }) => fd === stream);
    const capture = heirs.length > 0 && newCapture(stream);
    if (!capture) return [];
    for (const heir of heirs) heir.fd = capture.fd;
    return capture;
  });
}

/** @type {(capture: Capture, deduced: boolean) => void} */
function collect(capture, deduced) {
  const { size } = fstatSync(capture.fd);
  // A shell's `> /dev/stderr` starts the file afresh.
  if (size < capture.offset) capture.offset = 0;
  while (capture.offset < size) {
    const block = Buffer.allocUnsafeSlow(Math.min(size - capture.offset, BLOCK_BYTES));
    const count = readSync(capture.fd, block, 0, block.length, capture.offset);
    if (count === 0) return;
    capture.offset += count;
    addon.output(capture.stream, block.subarray(0, count), deduced);
  }
}

/** @type {(captures: Capture[], deduced: boolean) => void} */
function finish(captures, deduced) {
  for (const capture of captures) {
    running.delete(capture);
    collect(capture, deduced);
    closeSync(capture.fd);
  }
}

/** Traces what running children have written by now. */
function collectFromChildren() {
  if (running.size > 0) for (const capture of running) collect(capture, true);
}

function watchChildren() {
  wrap(binding('spawn_sync'), 'spawn', (original, self, args) => {
    const captures = divert(args[0].stdio);
    try {
      return apply(original, self, args);
    } finally {
      finish(captures, false);
    }
  });

  wrap(binding('process_wrap').Process.prototype, 'spawn', (original, handle, args) => {
    // Newer releases pass the options one by one.
    const captures = divert(args[0].stdio ?? args[4]);
    if (captures.length > 0) {
      for (const capture of captures) running.add(capture);
      // Node calls this for a child that failed to start, too.
      wrap(handle, 'onexit', (onExit, self, outcome) => {
        finish(captures, true);
        return apply(onExit, self, outcome);
      });
    }
    return apply(original, handle, args);
  });
}

module.exports = { collectFromChildren, watchChildren };
