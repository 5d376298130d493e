// This suite's cases: scripts in cases/node and cases/browser, each beside its recorded output.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

/**
 * A browser case may have a "// click: ID…" line, and a "// page: HTML" line with the markup that
 * Chromium is given. The browser model gets no markup, and has to make those elements up.
 */
function listCases(group) {
  const folder = path.join(__dirname, 'cases', group);
  const names = fs.readdirSync(folder).filter((name) => name.endsWith('.js'));
  return names.map((name) => {
    const file = path.join(folder, name);
    const source = fs.readFileSync(file, 'utf8');
    const setting = (key) => source.match(new RegExp(`^// ${key}: (.*)`, 'm'))?.[1];
    return {
      name: `${group}/${name}`,
      file,
      source,
      outputFile: file.replace(/\.js$/, '.out'),
      page: setting('page') ?? '',
      clicks: setting('click')?.split(' ') ?? [],
    };
  });
}

module.exports = { listCases };
