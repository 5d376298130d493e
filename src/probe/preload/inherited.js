// What a synchronous child writes to a standard output or error that it inherits belongs to the call
// that ran it. Those bytes go straight to loopscope, which is told to put them in our trace too.
'use strict';

const { fstatSync } = require('node:fs');
const { addon } = require('./addon.js');
const { settings } = require('./environment.js');
const { apply, binding, wrap } = require('./wrap.js');

/**
 * Which of the command's two streams a descriptor leads to, as a bit; 0 for neither.
 * @param {number} fd
 */
function streamBitOf(fd) {
  try {
    const { dev, ino } = fstatSync(fd, { bigint: true });
    const stream = (settings.OUTLETS ?? '').split(' ').indexOf(`${dev}:${ino}`) + 1;
    return stream && 1 << stream;
  } catch {
    return 0;
  }
}

function watchInheritedOutput() {
  wrap(binding('spawn_sync'), 'spawn', (original, self, args) => {
    let streams = 0;
    for (const { fd } of args[0].stdio) if (fd !== undefined) streams |= streamBitOf(fd);
    if (!streams) return apply(original, self, args);
    addon.claimOutput(streams);
    try {
      return apply(original, self, args);
    } finally {
      addon.claimOutput(0);
    }
  });
}

module.exports = { watchInheritedOutput };
