// A run whose only purpose is to show whether the script uses the page: see run/hosts.c.
'use strict';

const { ONLY_IN_BROWSER } = require('../core/hints');
const { binding, lazy } = require('../core/native');
const { hosts } = require('../core/unsupported');
const { isAbsoluteUrl } = require('../shared/url');

const tasks = /** @type {import('../core/bindings').Tasks} */ (binding('tasks'));

/** Ends the rehearsal of a script that polls. */
const REHEARSAL_MS = 10_000;

/** @param {string} what */
function foundPage(what) {
  hosts.reportLack('browser', { what }, tasks.errorSite(new Error()), false);
  return tasks.exit(0);
}

exports.start = function () {
  const { fetch } = require('./fetch');
  /** @type {typeof fetch} */
  const fetchOrEnd = (resource, options) =>
    isAbsoluteUrl(`${resource}`) ? fetch(resource, options) : foundPage('fetch');
  Object.assign(globalThis, { fetch: fetchOrEnd });
  for (const name of ONLY_IN_BROWSER) lazy(globalThis, name, () => foundPage(name));
  require('./timers').setTimeout(() => tasks.exit(0), REHEARSAL_MS);
};
