// Of Node's `module`, what scripts use to reach `require` and to ask what is built in.
'use strict';

const { builtinModules, isBuiltin } = require('../modules/builtins');

/** @param {string | import('./url').URL} from a file's path or URL */
exports.createRequire = function (from) {
  const path =
    typeof from === 'string' && from.startsWith('/') ? from : require('./url').fileURLToPath(from);
  return require('../modules/commonjs').requireFrom(path);
};
exports.builtinModules = builtinModules;
exports.isBuiltin = isBuiltin;

require('../errors').defineUnsupported(exports, 'module', ['Module', 'register', 'registerHooks']);
