// The programs in tests/cases, with what real Node or Chromium printed for each.
//
// A case is NAME.js or NAME.mjs beside NAME.out and, where the exit code is not 0, NAME.exit. A race
// has NAME.out.1, NAME.out.2 and so on, of which any will do.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');

const ROOT = path.join(__dirname, '..', 'cases');

function casesOf(group) {
  const folder = path.join(ROOT, group);
  const files = fs.readdirSync(folder).sort();
  const read = (file) => fs.readFileSync(path.join(folder, file), 'utf8');
  return files
    .filter((file) => /\.m?js$/.test(file))
    .map((file) => {
      const stem = path.parse(file).name;
      return {
        name: `${group}/${file}`,
        group,
        folder,
        file,
        outputs: files.filter((other) => other.startsWith(`${stem}.out`)).map(read),
        code: files.includes(`${stem}.exit`) ? Number(read(`${stem}.exit`)) : 0,
      };
    });
}

/** Every case of the groups in `only` (by default all) that are not in `except`. */
function listCases({ only = fs.readdirSync(ROOT).sort(), except = [] } = {}) {
  return only.filter((group) => !except.includes(group)).flatMap(casesOf);
}

/** Throws unless `file`, run in `folder`, printed and exited as recorded. */
function assertOutcome({ outputs, code }, stdout, actualCode) {
  assert.equal(stdout, outputs.includes(stdout) ? stdout : outputs[0]);
  assert.equal(actualCode, code, `exit code ${actualCode}, expected ${code}`);
}

module.exports = { listCases, assertOutcome };
