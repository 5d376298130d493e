// Loaded into every node that loopscope starts, directly or not, through NODE_OPTIONS. It decides
// whether this is the process to trace, and says so at the door. Old releases must be able to parse
// this file, so that they can be told apart.
'use strict';

const { isMainThread } = require('worker_threads');

const OLDEST_NODE = 20;
const { LOOPSCOPE_PROBE_DOOR: door, LOOPSCOPE_PROBE_PROGRAM: program = '' } = process.env;
/** Set when loopscope was given a script rather than a whole command. */
const mainFile = process.env.LOOPSCOPE_PROBE_MAIN;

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

/** @param {() => void} step */
function attempt(step) {
  try {
    step();
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    fail(`the probe does not load in Node ${process.version} (${message.split('\n')[0]})`);
  }
}

function hideModules() {
  for (const path of Object.keys(require.cache)) {
    if (path.startsWith(`${__dirname}/`)) delete require.cache[path];
  }
}

function begin() {
  const { hideFromProgram, maskedOptions, passToChildren, settings } = require('./environment.js');
  const { addon } = require('./addon.js');
  const { describeProcess, entryFile, whenUserCodeLoads } = require('./choose.js');

  const options = maskedOptions();
  if (options !== undefined) {
    const argv = [process.argv0, ...process.execArgv, '--', ...process.argv.slice(1)];
    addon.restart(process.execPath, argv.join('\0'), `NODE_OPTIONS=${options}`);
  }
  const readQueueLength = process.env.LOOPSCOPE_NODE_QUEUE !== 'model';
  /** @type {(file: string, isEntry: boolean) => void} */
  const claim = (file, isEntry) => {
    const stacks = settings.DETAIL === 'full';
    attempt(() =>
      require('./probe.js').start(settings.DOOR, file, { isEntry, stacks, readQueueLength }),
    );
    hideModules();
  };
  hideFromProgram();
  if (mainFile) return claim(entryFile() || mainFile, true);
  passToChildren();
  addon.announce(settings.DOOR, describeProcess());
  whenUserCodeLoads(claim);
}

if (isMainThread && door) {
  if (parseInt(process.versions.node, 10) < OLDEST_NODE) {
    fail(
      `${process.execPath} is Node ${process.version}, and --node needs ${OLDEST_NODE} or later`,
    );
  } else if (process.permission) {
    fail("the probe cannot work under Node's permission model; run without --permission");
  } else {
    attempt(begin);
  }
}
