// Reads the user's files, as people save them.
'use strict';

const { binding } = require('./native');

/** @import { File, Sources } from './bindings' */

const native = /** @type {Sources} */ (binding('sources'));

const BYTE_ORDER_MARK = '\ufeff';

/** @type {ReturnType<typeof native.readMain> | undefined} */
let mainFile;

/** @template {File} F @param {F} file */
function withoutMark(file) {
  if (file.text.startsWith(BYTE_ORDER_MARK)) {
    file.text = file.text.slice(1);
    file.goodText = file.goodText?.slice(1);
  }
  return file;
}

/** @param {string} path */
const read = (path) => withoutMark(native.read(path));
const main = () => (mainFile ??= withoutMark(native.readMain()));

module.exports = { main, native, read };
