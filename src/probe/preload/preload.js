// Loaded into every node that loopscope starts, directly or not, through NODE_OPTIONS. It decides
// whether a process or worker thread is to be traced, and says so at the door. Old releases must be
// able to parse this file, so that they can be told apart.
'use strict';

const { isMainThread, threadId } = require('worker_threads');

const OLDEST_NODE = 20;
const { LOOPSCOPE_PROBE_DOOR: door, LOOPSCOPE_PROBE_PROGRAM: program = '' } = process.env;
/** Set when loopscope was given a script rather than a whole command. */
const mainFile = isMainThread ? process.env.LOOPSCOPE_PROBE_MAIN : '';

/** @type {NodeJS.Require} */
const load = require('./loader.js').requireFrom(__dirname);
for (const name of ['preload', 'loader']) delete require.cache[`${__dirname}/${name}.js`];

/**
 * Without the addon there is no way to the door but through loopscope itself.
 * @param {string} problem
 */
function fail(problem) {
  try {
    const args = ['--probe-failed', String(door), problem];
    require('child_process').spawnSync(program, args, { stdio: 'ignore' });
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'ERR_ACCESS_DENIED') throw error;
    require('fs').writeSync(2, `loopscope: ${problem}\n`);
  }
  if (mainFile) process.exit(1);
}

/**
 * @param {() => void} step
 * @param {(problem: string) => void} report
 */
function attempt(step, report) {
  try {
    step();
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    const what = `the probe does not load in Node ${process.version} (${message.split('\n')[0]})`;
    report(`${what}; name another with --node=PATH, or install loopscope again`);
  }
}

/** Starts again, before any of the program has run, if that is the only way to run it rightly. */
function restoreMaskedOptions() {
  const options = load('./environment.js').maskedOptions();
  if (options === undefined) return;
  const argv = [process.argv0, ...process.execArgv, '--', ...process.argv.slice(1)];
  load('./addon.js').addon.restart(process.execPath, argv.join('\0'), `NODE_OPTIONS=${options}`);
}

function begin() {
  const { hideFromProgram, settings } = load('./environment.js');
  // Node's own threads, such as that of the module loader, are given none.
  if (!settings.DOOR) return;
  const { addon } = load('./addon.js');
  const { describeProcess, entryFile, whenUserCodeLoads } = load('./choose.js');
  const { displayName, isPackage } = load('./files.js');
  restoreMaskedOptions();
  hideFromProgram();

  const { WORKER: worker } = settings;
  const name = isMainThread ? describeProcess() : `worker ${shorten(displayName(worker))}`.trim();
  const [parentPid, parentThread, spawn] = (settings.PARENT || '').split(' ').map(Number);
  const tellsExit = addon.announce(settings.DOOR, name, threadId, parentPid, parentThread, spawn);
  if (!tellsExit) load('./exit.js').watchExitCode();
  if (!settings.ALONE) load('./children.js').watchChildren();
  if (settings.SCHEDULE && isMainThread) load('./runners/one-file.js').narrowCommand();

  const stacks = settings.DETAIL === 'full';
  if (settings.LINES) load('./lines/lines.js').prepareLines();
  const readQueueLength = process.env.LOOPSCOPE_NODE_QUEUE !== 'model';
  /** @type {(file: string, isEntry: boolean) => void} */
  const claim = (file, isEntry) => {
    const start = () => load('./probe.js').start(file, { isEntry, stacks, readQueueLength });
    attempt(start, mainFile ? fail : addon.tellFailure);
  };
  const entry = isMainThread ? entryFile() : worker && !isPackage(worker) && displayName(worker);
  if (entry || mainFile) claim(entry || String(mainFile), true);
  else whenUserCodeLoads(claim);
}

/** @param {string} path */
function shorten(path) {
  return path.replace(/^(.*\/)?node_modules\//, '');
}

if (!isMainThread) {
  attempt(begin, (problem) => load('./addon.js').addon.tellFailure(problem));
} else if (door) {
  if (parseInt(process.versions.node, 10) < OLDEST_NODE) {
    const found = `${process.execPath} is Node ${process.version}`;
    fail(`${found}, and --node needs ${OLDEST_NODE} or later; name another with --node=PATH`);
  } else if (process.permission) {
    fail("the probe cannot work under Node's permission model; run without --permission");
  } else {
    attempt(begin, fail);
  }
}
