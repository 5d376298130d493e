// fetch() in Node's model, which sends nothing: it finds out which host the script is meant for.
//
// A relative URL means a page. With any other, that depends on whether the script goes on to reach
// for a page's globals, and Node's real request cannot be taken back. So the script is rehearsed:
// it runs on with the answer that the browser model would give, but prints and changes nothing.
'use strict';

const { ONLY_IN_BROWSER } = require('../core/hints');
const host = require('../core/host');
const { binding } = require('../core/native');
const { hosts, unsupported } = require('../core/unsupported');

const tasks = /** @type {import('../core/bindings').Tasks} */ (binding('tasks'));

/** These two end the rehearsal of a script that polls. */
const REHEARSAL_MS = 2000;
const MAX_ANSWERS = 32;

const ABSOLUTE_URL = /^\s*[a-z][a-z\d+.-]*:/i;

let answerCount = 0;

/** Ends the run even from inside a `try`, which is there for the network's errors, not for ours.
 * @param {Error} error */
function leave(error) {
  require('../shared/uncaught').report(error, 'throw', false);
  return tasks.exit(1);
}

/** @param {Error} forNode @param {Error} forPage */
function rehearse(forNode, forPage) {
  hosts.reportLack('node', { what: 'fetch' }, tasks.errorSite(forNode), false);
  hosts.rehearse();
  host.endRehearsal = () => leave(forNode);
  require('./timers').setTimeout(host.endRehearsal, REHEARSAL_MS).unref();
  for (const name of ONLY_IN_BROWSER) {
    if (!(name in globalThis))
      Object.defineProperty(globalThis, name, { get: () => leave(forPage), configurable: true });
  }
}

async function answer() {
  if (++answerCount > MAX_ANSWERS) await new Promise(() => {});
  const headers = new Map([['content-type', 'application/json']]);
  return { ok: true, status: 200, headers, json: async () => ({}), text: async () => '{}' };
}

/** @param {unknown} resource */
exports.fetch = function fetch(resource) {
  const mayBePage = !host.nodeModule;
  const isPage = mayBePage && typeof resource === 'string' && !ABSOLUTE_URL.test(resource);
  const forPage = unsupported('fetch', { host: 'browser' });
  const error = isPage ? forPage : unsupported('fetch');
  if (!hosts.movesTo(isPage ? 'browser' : 'node')) throw error;
  if (isPage || !mayBePage) return leave(error);
  if (!host.endRehearsal) rehearse(error, forPage);
  return answer();
};
