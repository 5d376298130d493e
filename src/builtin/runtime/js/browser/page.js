// What errors and the end of the script mean in the browser model: a page outlives its errors.
'use strict';

const { binding } = require('../core/native');
const page = require('./index');

/** @import { Site, Tasks } from '../core/bindings' */

const tasks = /** @type {Tasks} */ (binding('tasks'));

/** @param {() => void} script */
exports.asScriptElement = (script) => () => {
  try {
    script();
  } finally {
    page.afterScript();
  }
};

/** @param {unknown} error @param {Site | undefined} site */
exports.uncaught = function (error, site) {
  let prevented = false;
  if (page.hasListener('error')) tasks.runHook('error', () => (prevented = page.onError(error)));
  require('../shared/uncaught').report(error, 'throw', prevented, site);
};

exports.unhandledRejection = page.onUnhandledRejection;
exports.rejectionHandled = page.onRejectionHandled;

exports.end = function () {
  if (require('./tasks').native.clicks().length === 0) require('./listeners').remarkOnWaiting();
  tasks.enterExit();
};
