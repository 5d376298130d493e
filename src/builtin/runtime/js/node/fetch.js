// fetch() in Node's model, which sends nothing: it calls for a host that does.
'use strict';

const host = require('../core/host');
const { binding } = require('../core/native');
const { hosts, unsupported } = require('../core/unsupported');
const { isAbsoluteUrl } = require('../shared/url');

const tasks = /** @type {import('../core/bindings').Tasks} */ (binding('tasks'));

/** @param {unknown} resource */
exports.fetch = function fetch(resource) {
  const isPage = !host.nodeModule && typeof resource === 'string' && !isAbsoluteUrl(resource);
  const error = unsupported('fetch', isPage ? { host: 'browser' } : { isShared: true });
  if (!hosts.movesTo(isPage ? 'browser' : 'node')) throw error;
  // The run ends even inside a `try`, which is there for the network's errors, not for ours.
  require('../shared/uncaught').report(error, 'throw', false);
  return tasks.exit(1);
};
