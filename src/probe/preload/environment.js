// The probe travels in the environment. Each node takes it out of its own, so that the program sees
// the one it would have had, and children.js puts it into that of each child. A tool that sets
// NODE_OPTIONS, or that does so only where it is unset, as dotenv does, then works as it would
// without loopscope.
'use strict';

const { getEnvironmentData, isMainThread, setEnvironmentData } = require('worker_threads');

const PREFIX = 'LOOPSCOPE_PROBE_';
/** Files that go by io_uring pass no place where they can be held. */
const NO_URING = 'UV_USE_IO_URING=0';
const ENV_FILE = /^--env-file(?:-if-exists)?(?:=(.*))?$/s;

/** What forWorker() passed to this thread. @type {any} */
const { childSettings: given, ports: givenPorts } = getEnvironmentData(PREFIX) ?? {};
/** What src/run/node.c and children.js set, less the prefix. @type {Record<string, string>} */
const settings = { ...given };
for (const [name, value] of isMainThread ? Object.entries(process.env) : []) {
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

/** @param {string | undefined} options */
function setOptions(options) {
  if (options === undefined) delete process.env.NODE_OPTIONS;
  else process.env.NODE_OPTIONS = options;
}

function hideFromProgram() {
  setOptions(withoutProbe(process.env.NODE_OPTIONS));
  for (const name of Object.keys(settings)) delete process.env[PREFIX + name];
  setEnvironmentData(PREFIX, /** @type {any} */ (undefined));
}

/**
 * NODE_OPTIONS as it should have been, if ours has kept node from heeding that of an --env-file.
 * @returns {string | undefined}
 */
function maskedOptions() {
  const { execArgv } = process;
  if (!isMainThread || process.env.NODE_OPTIONS !== settings.OPTION) return undefined;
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

/**
 * A child's "NAME=value" pairs, with the probe in them.
 * @param {string[]} pairs
 * @param {Record<string, string>} childSettings
 */
function forProcess(pairs, childSettings) {
  const lead = 'NODE_OPTIONS=';
  const theirs = pairs.find((pair) => pair.startsWith(lead))?.slice(lead.length);
  return [
    ...pairs.filter((pair) => !pair.startsWith(lead)),
    lead + withProbe(theirs),
    ...(settings.SCHEDULE && !pairs.includes(NO_URING) ? [NO_URING] : []),
    ...Object.entries(childSettings).map(([name, value]) => `${PREFIX}${name}=${value}`),
  ];
}

/**
 * Makes a worker that loads the probe. It reads NODE_OPTIONS as it is made, from its `env` option
 * or else from ours; but its environment may be shared with us, so its settings go another way.
 * @template T
 * @param {any} options
 * @param {Record<string, string>} childSettings
 * @param {unknown[]} ports what messages.js has to tell it
 * @param {(options: any) => T} construct
 */
function forWorker(options, childSettings, ports, construct) {
  const own = process.env.NODE_OPTIONS;
  const env = typeof options?.env === 'object' && options.env;
  setEnvironmentData(PREFIX, { childSettings, ports });
  if (!env) setOptions(withProbe(own));
  try {
    if (!env) return construct(options);
    const value = { ...env, NODE_OPTIONS: withProbe(env.NODE_OPTIONS) };
    return construct(Object.create(options, { env: { value } }));
  } finally {
    if (!env) setOptions(own);
    setEnvironmentData(PREFIX, /** @type {any} */ (undefined));
  }
}

module.exports = {
  forProcess,
  forWorker,
  givenPorts,
  hideFromProgram,
  maskedOptions,
  PREFIX,
  settings,
};
