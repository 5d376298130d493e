// Connects this thread to the trace, unless loopscope has no room for it.
'use strict';

const { addon } = require('./addon.js');

/**
 * @param {string} mainFile
 * @param {{isEntry: boolean, stacks: boolean, readQueueLength: boolean}} settings
 */
function start(mainFile, settings) {
  const { watchResources, withoutTracing } = require('./resources.js');
  const { identify, settlerOf, watchPromises } = require('./promises.js');
  const { watchVm } = require('./calls.js');
  const { createScripts } = require('./scripts.js');
  const { watchOutput } = require('./output.js');
  const { watchInheritedOutput } = require('./inherited.js');
  const { watchProcess } = require('./process.js');
  const { watchRequests } = require('./requests.js');
  const { watchRunners } = require('./runners/runners.js');

  if (!addon.attach(mainFile)) return;
  const { findInStack, sendFile, ...places } = createScripts(settings.stacks);
  watchResources();
  watchVm();
  watchOutput(withoutTracing);
  watchInheritedOutput();
  watchProcess(mainFile, findInStack);
  watchRequests();
  const { version } = process;
  addon.start({ ...settings, ...places, mainFile, version, identify, settlerOf });
  sendFile(mainFile);
  watchPromises(Promise);
  watchRunners();
}

module.exports = { start };
