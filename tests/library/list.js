// This suite's cases: scripts and pages in the folders of cases/, each beside its recorded output.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

/**
 * A browser case may have a "// click: ID…" line, and a "// page: HTML" line with the markup that
 * Chromium is given. The browser model gets no markup, and has to make those elements up.
 * A page may open with "<!-- inputs: ID, ID=TEXT… -->": what is clicked and typed.
 */
function listCases(group) {
  const folder = path.join(__dirname, 'cases', group);
  const names = fs.readdirSync(folder).filter((name) => /\.(js|html)$/.test(name));
  return names.map((name) => {
    const file = path.join(folder, name);
    const source = fs.readFileSync(file, 'utf8');
    const setting = (key) => source.match(new RegExp(`^// ${key}: (.*)`, 'm'))?.[1];
    return {
      name: `${group}/${name}`,
      file,
      source,
      outputFile: file.replace(/\.\w+$/, '.out'),
      page: setting('page') ?? '',
      inputs: source.match(/^<!-- inputs: (.*) -->/)?.[1].split(', ') ?? [],
      clicks: setting('click')?.split(' ') ?? [],
    };
  });
}

module.exports = { listCases };
