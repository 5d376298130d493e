// Of Node's `module`, what scripts use to reach `require` and to ask what is built in.
'use strict';

const { builtinModules, isBuiltin } = require('../shared/modules/builtins');

/** @param {string | import('../shared/url').URL} from a file's path or URL */
exports.createRequire = function (from) {
  const path =
    typeof from === 'string' && from.startsWith('/') ? from : require('./url').fileURLToPath(from);
  return require('../shared/modules/commonjs').requireFrom(path);
};
exports.builtinModules = builtinModules;
exports.isBuiltin = isBuiltin;

require('../core/unsupported').defineMissing(exports, 'module');
