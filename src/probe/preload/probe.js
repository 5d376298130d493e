// Connects this thread to the trace, unless loopscope has no room for it.
'use strict';

const { addon } = require('./addon.js');
const { settings: given } = require('./environment.js');

/**
 * @param {string} mainFile
 * @param {{isEntry: boolean, stacks: boolean, readQueueLength: boolean}} settings
 */
function start(mainFile, settings) {
  const { watchResources, withoutTracing } = require('./resources.js');
  const { forAddon, prepareValues, watchPromises } = require('./promises.js');
  const { watchVm } = require('./calls.js');
  const { createScripts } = require('./scripts.js');
  const { watchOutput } = require('./output.js');
  const { watchInheritedOutput } = require('./inherited.js');
  const { home } = require('./files.js');
  const { traceError } = require('./errors.js');
  const { watchProcess } = require('./process.js');
  const { watchAborts, watchChance } = require('./chance.js');
  const { watchRequests } = require('./requests.js');
  const { watchRunners } = require('./runners/runners.js');
  const { watchOutgoing } = require('./outgoing.js');

  if (!addon.attach(mainFile)) return;
  const lines = given.LINES ? require('./lines/lines.js') : undefined;
  const scripts = createScripts(settings.stacks, lines);
  const { describe, locate, nameCall, textOf, sendFile } = scripts;
  if (settings.stacks) prepareValues();
  watchResources();
  watchVm();
  watchOutput(withoutTracing);
  watchInheritedOutput();
  watchProcess((...details) => traceError(scripts, mainFile, ...details));
  watchRequests();
  watchOutgoing();
  const { version } = process;
  const places = { describe, locate, nameCall, textOf, home, folder: __dirname };
  addon.start({ ...settings, ...places, ...forAddon, mainFile, version, hasLines: Boolean(lines) });
  sendFile(mainFile);
  lines?.startLines(scripts);
  watchPromises(Promise);
  watchRunners();
  if (given.SCHEDULE) require('./steering.js').steer(settings.isEntry ? mainFile : '');
  watchChance();
  watchAborts();
}

module.exports = { start };
