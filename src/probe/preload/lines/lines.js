// Calls, statements and variables in the user's own files, at full detail. This is the folder's one
// door: it has those files rewritten as they load, and joins what they then tell to the trace.
'use strict';

const { isAbsolute } = require('node:path');
const { compileFunction, isContext } = require('node:vm');
const { addon } = require('../addon.js');
const { whenVmLoads } = require('../contexts.js');
const { settings } = require('../environment.js');
const { displayName, isPackage, toPath } = require('../files.js');
const { apply, wrap } = require('../wrap.js');
const { mendToString, noteScript, startDisguise } = require('./disguise.js');
const { File } = require('./file.js');
const { following, runtime, startFrames } = require('./frames.js');
const { PREFIX, Rewritten } = require('./inserts.js');
const { editLoads } = require('./loads.js');
const { Shelf } = require('./shelf.js');

/** @typedef {ReturnType<typeof import('../scripts.js').createScripts>} Scripts */
/** @typedef {import('../scripts.js').Script} Script */

const PROBE_FOLDER = __dirname.slice(0, __dirname.lastIndexOf('/') + 1);
const COVERAGE = 'V8 is measuring coverage, which goes by position';
const { stringify } = JSON;
const variables = Boolean(settings.VARIABLES);

/** @type {Scripts | undefined} until this thread is traced, nothing is rewritten */
let scripts;
/** Why no file can be rewritten, if none can. */
let obstacle = '';
/** @type {Shelf} */
let shelf;
/** @type {Map<number, string>} what the script with each number was made from */
const keys = new Map();
/** @type {Set<string>} */
const reported = new Set();
/** @type {WeakSet<object>} */
const prepared = new WeakSet();
/** @type {WeakMap<Script, File>} */
const files = new WeakMap();

/** FNV-1a, cut to a small integer. @param {string} text */
function hash(text) {
  let value = 0x811c9dc5;
  for (let at = 0; at < text.length; at++)
    value = Math.imul(value ^ text.charCodeAt(at), 0x1000193);
  return value >>> 2;
}

/** @type {(path: string, why: string) => void} */
function reportSampled(path, why) {
  if (!reported.has(path)) addon.tellSampled(displayName(path), why);
  reported.add(path);
}

/**
 * Rewritten code finds the runtime on the prototype of `true`. No global shows it, no variable can
 * hide it, and in a `vm` context it is not looked up through the sandbox, which is slow.
 * @param {object} global
 */
function prepareContext(global) {
  if (prepared.has(global)) return;
  prepared.add(global);
  const parsingContext = global !== globalThis && isContext(global) ? global : undefined;
  const code = 'return [true, () => {}].map({}.constructor.getPrototypeOf)';
  const [ofBooleans, ofFunctions] = compileFunction(code, [], { parsingContext })();
  if (PREFIX in ofBooleans) return;
  Object.defineProperty(ofBooleans, PREFIX, { value: runtime });
  mendToString(ofFunctions);
}

/** @type {import('./loads.js').Editor['edit']} */
function edit(source, path, request) {
  if (!scripts || Rewritten.from(source)) return source;
  try {
    if (obstacle) throw new Error(obstacle);
    const key = `${stringify([path, request, source.length])}${hash(source)}`;
    let file = hash(key);
    while (keys.has(file) && keys.get(file) !== key) file++;
    keys.set(file, key);
    const make = () => require('./treat.js').treat(source, { ...request, file, variables });
    const code = shelf.get(`${file} ${key}`, make);
    noteScript(path, new Rewritten(code));
    return code;
  } catch (error) {
    const { name, message } = /** @type {Error} */ (error);
    const why = message.split('\n', 1)[0];
    reportSampled(path, name === 'SyntaxError' ? `it could not be parsed: ${why}` : why);
    return source;
  }
}

/** @type {(script: Script) => File | undefined} */
function fileOf(script) {
  if (!scripts || !script.rewritten) return undefined;
  const file = files.get(script) ?? new File(scripts, script, script.rewritten.table);
  files.set(script, file);
  return file;
}

/** @type {(script: Script, line: number, column: number) => number | undefined} */
const findAwaiter = (script, line, column) => fileOf(script)?.findAwaiter(line, column);

/** The script of the code that is calling. */
function findFile() {
  const script = scripts?.byId(addon.callerOf(0)?.[2] ?? 0);
  return script && fileOf(script);
}

/** @type {(path: string, code: string) => Rewritten | undefined} told of each script that runs */
function findInserts(path, code) {
  const rewritten = Rewritten.from(code);
  if (rewritten) noteScript(path, rewritten);
  else reportSampled(path, 'it was compiled in a way that cannot be followed');
  return rewritten;
}

/** What measures coverage through the inspector may start to before this thread is traced. */
function watchForCoverage() {
  if (process.env.NODE_V8_COVERAGE) obstacle = COVERAGE;
  if (!process.features.inspector) return;
  const inspector = require('node:inspector');
  if (inspector.url()) obstacle = 'a debugger may be attached';
  wrap(inspector.Session.prototype, 'post', (original, self, args) => {
    if (args[0] === 'Profiler.startPreciseCoverage') obstacle = COVERAGE;
    return apply(original, self, args);
  });
}

/** Called before anything else watches loads, so that a file is edited after it has been noticed. */
function prepareLines() {
  watchForCoverage();
  /** @param {string} path */
  const wants = (path) => isAbsolute(path) && !isPackage(path) && !path.startsWith(PROBE_FOLDER);
  editLoads({ wants, edit, variables });
  prepareContext(globalThis);
  whenVmLoads(({ name, global }) => {
    if (typeof name === 'string' && wants(toPath(name))) prepareContext(global);
  });
}

/** @param {Scripts} known */
function startLines(known) {
  scripts = known;
  shelf = new Shelf(settings.SHELF);
  startFrames(findFile, variables);
  startDisguise();
  addon.startLines(following);
}

module.exports = { findAwaiter, findInserts, prepareLines, startLines };
