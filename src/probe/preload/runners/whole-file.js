// For a release of a runner whose hooks are not as expected: one part for each test file, which has
// no result.
'use strict';

const { addon } = require('../addon.js');
const { displayName } = require('../files.js');

/** @type {{path: string, part: number} | undefined} */
let current;

function endFile() {
  if (!current) return;
  addon.endPart(current.part, 0, 0, 'its runner does not show the result');
  addon.takeOver(0);
  current = undefined;
}

/**
 * All that runs from here to the next file is in this one's part.
 * @type {(runner: string, path: string) => void}
 */
function enterFile(runner, path) {
  if (current?.path === path) return;
  endFile();
  current = { path, part: addon.beginPart(addon.partKinds.test, displayName(path)) };
  addon.unseen(addon.reasons.runner, current.part, runner);
  addon.takeOver(current.part);
}

module.exports = { endFile, enterFile };
