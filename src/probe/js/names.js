// What to call a function of Node's, given the internal module that a frame shows it in.
'use strict';

/** @type {[module: RegExp, prefix: string][]} the first match counts */
const PREFIXES = [
  [/^(timers|internal\/timers)$/, ''],
  [/^internal\/process\/task_queues$/, 'process.'],
  [/^internal\/console\//, 'console.'],
  [/^internal\/fs\/promises$/, 'fs.promises.'],
  [/^timers\/promises$/, 'timers.promises.'],
  [/^(internal\/)?(modules|deps|bootstrap|per_context)\//, ''],
  [/^internal\/streams\//, 'stream.'],
  [/^_http_/, 'http.'],
  [/^_tls_/, 'tls.'],
];

/**
 * @param {string} module such as "internal/fs/promises"
 * @param {string} name the function's, as V8 has it: "readFile", "Server.listen"
 */
function apiName(module, name) {
  // An anonymous function is known by what it was assigned to, which may be `value` or `exports`.
  const bare = name.replace(/^(module\.)?exports\./, '');
  if (!bare || bare.includes('.') || bare === 'queueMicrotask') return bare;
  const prefix = PREFIXES.find(([pattern]) => pattern.test(module))?.[1];
  return `${prefix ?? `${module.replace(/^internal\//, '').split('/')[0]}.`}${bare}`;
}

module.exports = { apiName };
