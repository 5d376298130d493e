// Connects this process to the trace, unless another is being traced already.
'use strict';

const { addon } = require('./addon.js');

/**
 * @param {string} door
 * @param {string} mainFile
 * @param {{isEntry: boolean, stacks: boolean, readQueueLength: boolean}} settings
 */
function start(door, mainFile, settings) {
  if (!addon.attach(door, mainFile)) return;
  const { watchResources, withoutTracing } = require('./resources.js');
  const { identify, settlerOf, watchPromises } = require('./promises.js');
  const { watchVm } = require('./calls.js');
  const { createScripts } = require('./scripts.js');
  const { watchOutput } = require('./output.js');
  const { watchChildren } = require('./children.js');
  const { watchProcess } = require('./process.js');
  const { watchRequests } = require('./requests.js');
  const { watchRunners } = require('./runners/runners.js');

  const { findInStack, sendFile, ...places } = createScripts(settings.stacks);
  watchResources();
  watchVm();
  watchOutput(withoutTracing);
  watchChildren();
  watchProcess(mainFile, findInStack);
  watchRequests();
  const { version } = process;
  addon.start({ ...settings, ...places, mainFile, version, identify, settlerOf });
  sendFile(mainFile);
  watchPromises(Promise);
  watchRunners();
}

module.exports = { start };
