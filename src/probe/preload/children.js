// Passes the probe on to each process and worker thread that this one starts, with a note of who
// started it, and tells loopscope of the endings that only a parent can see.
'use strict';

const { ChildProcess } = require('node:child_process');
const { basename, resolve } = require('node:path');
const threads = require('node:worker_threads');
const { addon } = require('./addon.js');
const { forProcess, forWorker, givenPorts, PREFIX, settings } = require('./environment.js');
const { toPath } = require('./files.js');
const { describePorts, watchIpc, watchMessages, watchWorkerPort } = require('./messages.js');
const { apply, binding, wrap } = require('./wrap.js');

/** A node with this may be forbidden to read the preload, and would then not start at all. */
const PERMISSION = /(^|[\s=])--(experimental-)?permission\b/;

/** The settings of a child that is about to start. */
function nextSettings(isWorker = false) {
  const { sequence = 0, byUser = false, path = 0 } = addon.noteSpawn(isWorker) ?? {};
  const PARENT = `${process.pid} ${threads.threadId} ${sequence} ${path}`;
  return { inherited: { ...settings, MAIN: '', WORKER: '', PARENT }, byUser };
}

/** @param {{file: string, args?: string[], envPairs?: string[]}} options a new child's */
function addProbe(options) {
  const pairs = options.envPairs;
  // A child that has settings already belongs to another loopscope.
  if (!pairs || pairs.some((pair) => pair.startsWith(PREFIX))) return;
  const theirs = pairs.filter((pair) => pair.startsWith('NODE_OPTIONS='));
  if ([...(options.args ?? []), ...theirs].some((word) => PERMISSION.test(word))) return;
  // Only a node hides them again, and whoever left out even PATH wants nothing else there.
  const isNode = options.file === process.execPath || basename(options.file) === 'node';
  if (isNode || pairs.some((pair) => pair.startsWith('PATH='))) {
    options.envPairs = forProcess(pairs, nextSettings().inherited);
  }
}

/** @type {(pid: number, signal: NodeJS.Signals | null) => void} */
function noteSignal(pid, signal) {
  if (signal) addon.tellEnd(pid, 0, true, 0, require('node:os').constants.signals[signal]);
}

function watchProcesses() {
  wrap(ChildProcess.prototype, 'spawn', (original, child, args) => {
    addProbe(args[0]);
    const result = apply(original, child, args);
    watchIpc(child, child.pid);
    if (args[0].detached && child.pid) {
      addon.tellDetached(
        child.pid,
        [basename(child.spawnfile), ...child.spawnargs.slice(1)].join(' '),
      );
    }
    if (child._handle) {
      wrap(child._handle, 'onexit', (onexit, handle, ending) => {
        noteSignal(child.pid, ending[1]);
        return apply(onexit, handle, ending);
      });
    }
    return result;
  });
  wrap(binding('spawn_sync'), 'spawn', (original, self, args) => {
    addProbe(args[0]);
    const result = /** @type {any} */ (apply(original, self, args));
    noteSignal(result.pid, result.signal);
    return result;
  });
}

function watchWorkers() {
  const { Worker } = threads;
  /** @type {WeakMap<object, {id: number, killed: boolean}>} */
  const workers = new WeakMap();
  const value = new Proxy(Worker, {
    construct(target, [source, options, ...rest], newTarget) {
      const { inherited, byUser } = nextSettings(true);
      const isFile = !options?.eval && !String(source).startsWith('data:');
      if (isFile) inherited.WORKER = resolve(toPath(String(source)));
      else if (byUser) inherited.WORKER = '[worker eval]';
      const worker = forWorker(options, inherited, describePorts(options), (given) =>
        Reflect.construct(target, [source, given, ...rest], newTarget),
      );
      workers.set(worker, { id: worker.threadId, killed: false });
      watchWorkerPort(worker);
      return worker;
    },
  });
  Object.defineProperty(Worker.prototype, 'constructor', { value });
  threads.Worker = value;
  wrap(Worker.prototype, 'terminate', (original, worker, args) => {
    const known = workers.get(worker);
    if (known) known.killed = true;
    return apply(original, worker, args);
  });
  wrap(Worker.prototype, 'emit', (original, worker, args) => {
    const known = args[0] === 'exit' && workers.get(worker);
    if (known) addon.tellEnd(process.pid, known.id, known.killed && args[1] !== 0, args[1], 0);
    return apply(original, worker, args);
  });
}

function watchChildren() {
  watchProcesses();
  watchWorkers();
  watchMessages(givenPorts);
}

module.exports = { watchChildren };
