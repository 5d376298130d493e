// Tells loopscope this process's exit code, on a system that shows it to no exit handler.
'use strict';

const { addon } = require('./addon.js');
const { apply, watch, wrap } = require('./wrap.js');

/** Only the first time counts. @param {unknown} code */
const tell = (code) => addon.tellEnd(process.pid, 0, false, Number(code ?? 0) & 0xff, 0);

function watchExitCode() {
  watch(process, 'emit', (_self, [event]) => {
    if (event === 'exit' && Reflect.get(process, '_exiting')) tell(process.exitCode);
  });
  // A listener of that event may call process.exit() itself.
  wrap(process, 'reallyExit', (original, self, args) => {
    tell(args[0]);
    return apply(original, self, args);
  });
}

module.exports = { watchExitCode };
