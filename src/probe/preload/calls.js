// What the probe's stand-ins note for as long as a call lasts. Each undoes its note in a `finally`,
// which a vm timeout skips, so the calls that can time out undo them all.
'use strict';

const vm = require('node:vm');
const { addon } = require('./addon.js');
const { apply, wrap } = require('./wrap.js');

const calls = {
  /** @type {any[] | undefined} the arguments of the outermost call that schedules a callback */
  asked: undefined,
  /** @type {{api: number, callback: unknown} | undefined} the method that is calling then() */
  caller: undefined,
  /** Whether new resources are left out. */
  suspended: false,
  /** @type {((handle: object, isReused: boolean) => void) | undefined} set by steering.js */
  onHandle: undefined,
};

/** @type {import('./wrap.js').Trap} */
function runCode(original, self, args) {
  const before = { ...calls };
  const mark = addon.enterVm();
  try {
    return apply(original, self, args);
  } finally {
    Object.assign(calls, before);
    addon.leaveVm(mark);
  }
}

function watchVm() {
  wrap(vm.Script.prototype, 'runInContext', runCode);
  wrap(vm.Script.prototype, 'runInThisContext', runCode);
  if (vm.Module) wrap(vm.Module.prototype, 'evaluate', runCode);
}

module.exports = { calls, watchVm };
