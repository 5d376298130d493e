// For `explore` and `--schedule`: tells ../addon/operations.c whose each descriptor and child is,
// since it meets them below Node, as bare numbers.
'use strict';

const { ChildProcess } = require('node:child_process');
const { addon } = require('./addon.js');
const { calls } = require('./calls.js');
const { settings } = require('./environment.js');
const { oncePerPrototype, watch } = require('./wrap.js');

/** After one of these, a handle has a descriptor that the loop waits on. */
const WAITING_CALLS = ['readStart', 'recvStart', 'listen', 'connect', 'connect6'];

/** @type {(handle: any, args: any[]) => void} */
function noteDescriptor(handle, [request]) {
  addon.noteDescriptor(handle.getAsyncId(), handle.fd ?? -1, request?.getAsyncId?.());
}

/**
 * A new one is still being constructed, and cannot be asked for its descriptor.
 * @type {(handle: object, isReused: boolean) => void}
 */
function watchHandle(handle, isReused) {
  if (isReused) return noteDescriptor(handle, []);
  for (const name of WAITING_CALLS) {
    oncePerPrototype(handle, name, (prototype) => watch(prototype, name, noteDescriptor));
  }
}

/** @param {string} entry the user's script, if that is what this thread was started with */
function steer(entry) {
  const spawnPath = Number(settings.PARENT?.split(' ')[3] ?? 0);
  addon.steer(settings.SCHEDULE, Boolean(settings.OPERATIONS), spawnPath, entry);
  calls.onHandle = watchHandle;
  watch(ChildProcess.prototype, 'spawn', (child) => {
    if (child.pid) addon.noteChild(child._handle.getAsyncId(), child.pid);
  });
}

module.exports = { steer };
