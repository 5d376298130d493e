// Connects this process to the trace.
'use strict';

const { addon } = require('./addon.js');

/**
 * @param {string} ring
 * @param {string} mainFile
 * @param {{isEntry: boolean, stacks: boolean, readQueueLength: boolean}} settings
 * @returns {boolean} false if another process is being traced already
 */
function start(ring, mainFile, settings) {
  if (!addon.attach(ring)) return false;
  const { watchResources, withoutTracing } = require('./resources.js');
  const { identify, settlerOf, watchPromises } = require('./promises.js');
  const { createScripts } = require('./scripts.js');
  const { watchOutput } = require('./output.js');
  const { watchProcess } = require('./process.js');

  const { findInStack, sendFile, ...places } = createScripts(settings.stacks);
  watchResources();
  watchOutput(withoutTracing);
  watchProcess(mainFile, findInStack);
  const { version } = process;
  addon.start({ ...settings, ...places, mainFile, version, identify, settlerOf });
  sendFile(mainFile);
  watchPromises(Promise);
  return true;
}

module.exports = { start };
