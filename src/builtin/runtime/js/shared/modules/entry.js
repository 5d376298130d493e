// The main script.
'use strict';

const files = require('../../core/files');
const { browser } = require('../../core/native');
const sources = require('../../core/source');

/** @import { Form, ModuleRecord } from '../../core/bindings' */

/** @param {{path: string, inFile: boolean}} file @returns {Form[]} */
function formsOf({ path, inFile }) {
  if (browser) return path.endsWith('.mjs') ? ['module'] : ['script', 'module'];
  const format = inFile || path.endsWith('.mjs') ? require('./resolve').formatOf(path) : undefined;
  return format === 'module' || format === 'commonjs' ? [format] : ['commonjs', 'module'];
}

/**
 * Compiles the main script and what it imports, and gives the function that runs it.
 * @returns {() => void}
 */
exports.prepare = function () {
  const file = files.main();
  const source = sources.announce(file);
  const { form, compiled } = sources.compile(source, formsOf(file));
  if (form === 'module')
    return require('./esm').prepareMain(source, /** @type {ModuleRecord} */ (compiled));
  const body = /** @type {() => void} */ (compiled);
  return form === 'script' ? body : require('./commonjs').prepareMain(source, body);
};
