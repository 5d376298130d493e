// The probe travels in the environment. Each node takes it out of its own, so that the program sees
// the one it would have had, and puts it into that of each child. A tool that sets NODE_OPTIONS, or
// that does so only where it is unset, as dotenv does, then works as it would without loopscope.
'use strict';

const { apply, binding, wrap } = require('./wrap.js');

const PREFIX = 'LOOPSCOPE_PROBE_';
const ENV_FILE = /^--env-file(?:-if-exists)?(?:=(.*))?$/s;

/** What src/run/node.c set, less the prefix. @type {Record<string, string>} */
const settings = {};
for (const [name, value] of Object.entries(process.env)) {
  if (name.startsWith(PREFIX)) settings[name.slice(PREFIX.length)] = String(value);
}

/**
 * Ours goes first, so that what the user's own preloads do is traced too.
 * @param {string | undefined} theirs
 */
const withProbe = (theirs) => settings.OPTION + (theirs === undefined ? '' : ` ${theirs}`);

/** @param {string | undefined} options */
function withoutProbe(options) {
  if (options === settings.OPTION) return undefined;
  return options?.replace(`${settings.OPTION} `, '').replace(` ${settings.OPTION}`, '');
}

function hideFromProgram() {
  const theirs = withoutProbe(process.env.NODE_OPTIONS);
  if (theirs === undefined) delete process.env.NODE_OPTIONS;
  else process.env.NODE_OPTIONS = theirs;
  for (const name of Object.keys(settings)) delete process.env[PREFIX + name];
}

/**
 * NODE_OPTIONS as it should have been, if ours has kept node from heeding that of an --env-file.
 * @returns {string | undefined}
 */
function maskedOptions() {
  const { execArgv } = process;
  if (process.env.NODE_OPTIONS !== settings.OPTION) return undefined;
  /** @type {string | undefined} */
  let theirs;
  execArgv.forEach((word, at) => {
    const match = ENV_FILE.exec(word);
    if (!match) return;
    const [fs, path] = [require('fs'), match[1] ?? execArgv[at + 1]];
    // A pipe has been read already, and nothing is left in it.
    if (!fs.statSync(path, { throwIfNoEntry: false })?.isFile()) return;
    const values = /** @type {any} */ (require('util').parseEnv?.(fs.readFileSync(path, 'utf8')));
    theirs = values?.NODE_OPTIONS ?? theirs;
  });
  return theirs === undefined ? undefined : withProbe(theirs);
}

/** @param {{envPairs?: string[]}} options those of a child that is about to start */
function addProbe(options) {
  const pairs = options.envPairs;
  // A child that has settings already belongs to another loopscope.
  if (!pairs || pairs.some((pair) => pair.startsWith(PREFIX))) return;
  const lead = 'NODE_OPTIONS=';
  const theirs = pairs.find((pair) => pair.startsWith(lead))?.slice(lead.length);
  options.envPairs = [
    ...pairs.filter((pair) => !pair.startsWith(lead)),
    lead + withProbe(theirs),
    ...Object.entries(settings).map(([name, value]) => `${PREFIX}${name}=${value}`),
  ];
}

function passToChildren() {
  /** @type {import('./wrap.js').Trap} */
  const trap = (original, self, args) => {
    addProbe(args[0]);
    return apply(original, self, args);
  };
  wrap(require('child_process').ChildProcess.prototype, 'spawn', trap);
  wrap(binding('spawn_sync'), 'spawn', trap);
}

module.exports = { hideFromProgram, maskedOptions, passToChildren, settings };
