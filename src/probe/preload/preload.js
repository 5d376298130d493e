// Loaded into every node that loopscope starts, directly or not, through NODE_OPTIONS. It decides
// whether this is the process to trace, and tells src/run/node.c. Old releases must be able to
// parse this file, so that they can be told apart.
'use strict';

const { appendFileSync, writeSync } = require('fs');
const { isMainThread } = require('worker_threads');

const OLDEST_NODE = 20;
const { env } = process;
const { LOOPSCOPE_PROBE_REPORT: reportPath = '', LOOPSCOPE_PROBE_RING: ring } = env;
const detail = env.LOOPSCOPE_PROBE_DETAIL;
/** Set when loopscope was given a script rather than a whole command. */
const mainFile = env.LOOPSCOPE_PROBE_MAIN;

/**
 * @param {'seen' | 'traced' | 'late' | 'failed'} what
 * @param {string} text
 */
function report(what, text) {
  try {
    appendFileSync(reportPath, `${what} ${process.pid} ${text.split('\n')[0]}\n`);
  } catch (error) {
    // A process that outlives loopscope has nobody to tell. One that may not write files has.
    const { code } = /** @type {NodeJS.ErrnoException} */ (error);
    if (what === 'failed' && code === 'ERR_ACCESS_DENIED') writeSync(2, `loopscope: ${text}\n`);
  }
}

/** @param {string} problem */
function fail(problem) {
  report('failed', problem);
  if (mainFile) process.exit(1);
}

/**
 * @param {string} file the first of the user's files that this process runs
 * @param {boolean} isEntry whether it is the main script
 */
function claim(file, isEntry) {
  const settings = {
    isEntry,
    stacks: detail === 'full',
    readQueueLength: env.LOOPSCOPE_NODE_QUEUE !== 'model',
  };
  try {
    const traced = require('./probe.js').start(String(ring), file, settings);
    report(traced ? 'traced' : 'late', file);
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    fail(`the probe does not load in Node ${process.version} (${message.split('\n')[0]})`);
  }
  hideModules();
}

function hideModules() {
  for (const path of Object.keys(require.cache)) {
    if (path.startsWith(`${__dirname}/`)) delete require.cache[path];
  }
}

/** With the process to trace found, its children and the program itself see nothing of ours. */
function restoreEnvironment() {
  if (env.LOOPSCOPE_PROBE_NODE_OPTIONS) env.NODE_OPTIONS = env.LOOPSCOPE_PROBE_NODE_OPTIONS;
  else delete env.NODE_OPTIONS;
  for (const name of Object.keys(env)) {
    if (name.startsWith('LOOPSCOPE_PROBE_')) delete env[name];
  }
}

if (isMainThread && ring) {
  if (parseInt(process.versions.node, 10) < OLDEST_NODE) {
    fail(
      `${process.execPath} is Node ${process.version}, and --node needs ${OLDEST_NODE} or later`,
    );
  } else if (process.permission) {
    fail("the probe cannot work under Node's permission model; run without --permission");
  } else if (mainFile) {
    claim(require('./choose.js').entryFile() || mainFile, true);
    restoreEnvironment();
  } else {
    const { describeProcess, whenUserCodeLoads } = require('./choose.js');
    report('seen', describeProcess());
    whenUserCodeLoads(claim);
  }
}
