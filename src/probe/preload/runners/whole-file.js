// For a release of a runner whose hooks are not as expected: one part for each test file, which has
// no result.
'use strict';

const { addon } = require('../addon.js');
const { displayName } = require('../files.js');

/** @type {{path: string, part: number} | undefined} */
let current;

function endFile() {
  if (current) addon.endPart(current.part, 0);
  current = undefined;
}

/**
 * The rest of this run, and all that follows from it, is in that file's part.
 * @type {(runner: string, path: string) => void}
 */
function enterFile(runner, path) {
  if (current?.path !== path) {
    endFile();
    const part = addon.beginPart(addon.partKinds.test, displayName(path));
    current = { path, part };
    addon.unseen(addon.reasons.runner, part, runner);
  }
  addon.enterPart(current.part);
}

module.exports = { endFile, enterFile };
