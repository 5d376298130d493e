// The `os` module, as far as scripts about the loop use it.
'use strict';

const native = require('../core/library');
const { defineMissing } = require('../core/unsupported');
const process = require('./process');

function tmpdir() {
  const { TMPDIR, TMP, TEMP } = process.env;
  return (TMPDIR || TMP || TEMP || '/tmp').replace(/(?<=.)\/$/, '');
}

module.exports = {
  arch: () => process.arch,
  devNull: '/dev/null',
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] === 1 ? 'LE' : 'BE'),
  EOL: '\n',
  platform: () => process.platform,
  tmpdir,
};
for (const name of Object.keys(native.system())) {
  Reflect.set(module.exports, name, () => native.system()[name]);
}
defineMissing(module.exports, 'os');
