// The `process` object.
'use strict';

const { api, binding, lazy, now } = require('../core/native');
const { defineMissing } = require('../core/unsupported');
const EventEmitter = require('./events');
const lifecycle = require('./lifecycle');

const native = /** @type {import('../core/bindings').Process} */ (binding('process'));

/** The release of Node whose behaviour the built-in loop follows. */
const NODE_VERSION = '24.0.0';
const NS_PER_MS = 1e6;
const NS_PER_S = 1e9;
/** @type {Record<string, string>} */
const ARCHITECTURES = { x86_64: 'x64', aarch64: 'arm64', i686: 'ia32', armv7l: 'arm' };

const errors = () => require('../shared/errors');

/** @param {unknown} code */
function setExitCode(code) {
  if (code === undefined || code === null) {
    lifecycle.state.exitCode = undefined;
    return;
  }
  const number = typeof code === 'string' && code !== '' && !Number.isNaN(+code) ? +code : code;
  if (typeof number !== 'number') throw errors().invalidArgType('code', 'of type number', code);
  if (!Number.isSafeInteger(number)) throw errors().outOfRange('code', 'an integer', number);
  lifecycle.state.exitCode = number;
}

/** @param {unknown[]} args */
function exit(...args) {
  if (args.length > 0) setExitCode(args[0]);
  lifecycle.emitExit();
  process.reallyExit(lifecycle.state.exitCode ?? 0);
}

/** @param {((error: unknown) => void) | null} callback */
function setUncaughtExceptionCaptureCallback(callback) {
  if (callback !== null && typeof callback !== 'function') {
    throw errors().invalidArgType('fn', 'of type function or null', callback);
  }
  if (callback && lifecycle.state.capture) {
    // Scripts match on this text, so it is Node's to the letter, with its name for the function.
    const message =
      '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active';
    throw errors().codedError(Error, 'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET', message);
  }
  lifecycle.state.capture = callback;
}

/** @param {'ref' | 'unref'} name */
function refMethod(name) {
  return (/** @type {any} */ handle) => {
    const method = handle?.[Symbol.for(`nodejs.${name}`)] || handle?.[name];
    if (typeof method === 'function') method.call(handle);
  };
}

const nanoseconds = () => Math.round(now() * NS_PER_MS);

/** @param {[number, number]} [since] */
function hrtime(since) {
  let elapsed = nanoseconds();
  if (since !== undefined) {
    if (!Array.isArray(since)) throw errors().invalidArgType('time', 'an instance of Array', since);
    if (since.length !== 2) throw errors().outOfRange('time', '2', since.length);
    elapsed -= since[0] * NS_PER_S + since[1];
  }
  const seconds = Math.floor(elapsed / NS_PER_S);
  return [seconds, elapsed - seconds * NS_PER_S];
}
hrtime.bigint = () => BigInt(nanoseconds());

/** @param {string} directory */
function chdir(directory) {
  errors().checkType(directory, 'directory', 'string');
  const failure = native.chdir(directory);
  if (!failure) return;
  const { errno, code, reason } = failure;
  const path = native.cwd();
  const error = new Error(`${code}: ${reason}, chdir '${path}' -> '${directory}'`);
  throw Object.assign(error, { errno, code, syscall: 'chdir', path, dest: directory });
}

/** The engine does not say how much of the process is its heap. */
function memoryUsage() {
  const { rss } = native.usage();
  return { rss, heapTotal: rss, heapUsed: rss, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = () => native.usage().rss;

/** @param {{user: number, system: number}} [since] */
function cpuUsage(since = { user: 0, system: 0 }) {
  const { user, system } = native.usage();
  return { user: user - since.user, system: system - since.system };
}

/** Whatever is put in it becomes a string. */
function readEnvironment() {
  const pairs = native.environment().map((entry) => entry.split(/=(.*)/s, 2));
  return new Proxy(Object.fromEntries(pairs), {
    set: (variables, name, value) => Reflect.set(variables, name, `${value}`),
  });
}

/**
 * An absolute path without its dots and spare slashes. path.js cannot help: it rests on this file.
 * @param {string} path
 */
function tidy(path) {
  const parts = [];
  for (const part of path.split('/')) {
    if (part === '..') parts.pop();
    else if (part && part !== '.') parts.push(part);
  }
  return `/${parts.join('/')}`;
}

function readArguments() {
  const { typed, inFile } = require('../core/files').main();
  return [identity.execPath, ...(inFile ? [tidy(typed)] : []), ...native.args()];
}

const identity = native.identity();
const process = Object.assign(new EventEmitter(), {
  title: 'loopscope',
  version: `v${NODE_VERSION}`,
  versions: { node: NODE_VERSION, uv: identity.uv },
  arch: ARCHITECTURES[identity.machine] ?? identity.machine,
  platform: identity.system.toLowerCase(),
  pid: identity.pid,
  ppid: identity.ppid,
  execPath: identity.execPath,
  execArgv: [],
  release: { name: 'node' },
  domain: null,
  sourceMapsEnabled: false,
  argv0: 'loopscope',
  nextTick: require('../shared/ticks').nextTick,
  exit: api('process.exit', exit),
  reallyExit: /** @type {import('../core/bindings').Tasks} */ (binding('tasks')).exit,
  ref: refMethod('ref'),
  unref: refMethod('unref'),
  hrtime,
  uptime: () => now() / 1000,
  cwd: native.cwd,
  chdir,
  memoryUsage,
  cpuUsage,
  setUncaughtExceptionCaptureCallback,
  hasUncaughtExceptionCaptureCallback: () => lifecycle.state.capture !== null,
  /** @type {(warning: string | Error, type?: any, code?: any) => void} */
  emitWarning: (...args) => require('./warnings').emitWarning(process, ...args),
  /** @param {string} name */
  getBuiltinModule(name) {
    const builtins = require('../shared/modules/builtins');
    return builtins.isBuiltin(name) ? builtins.load(name) : undefined;
  },
});

lazy(process, 'argv', readArguments, true);
lazy(process, 'mainModule', () => require('../shared/modules/commonjs').main());
lazy(process, 'env', readEnvironment, true);
lazy(process, 'stdout', () => require('./stdio').openStream(1, 'process.stdout'), true);
lazy(process, 'stderr', () => require('./stdio').openStream(2, 'process.stderr'), true);
defineMissing(process, 'process');
Object.defineProperties(process, {
  exitCode: { get: () => lifecycle.state.exitCode, set: setExitCode, enumerable: true },
  _exiting: {
    get: () => lifecycle.state.exiting,
    set(value) {
      lifecycle.state.exiting = value;
    },
  },
  [Symbol.toStringTag]: { value: 'process', writable: true },
});
process.on('warning', (/** @type {Error} */ warning) =>
  require('./warnings').printWarning(warning),
);
lifecycle.state.process = process;

module.exports = /** @type {typeof process & {env: Record<string, string | undefined>}} */ (
  process
);
