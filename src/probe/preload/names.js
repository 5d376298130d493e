// What to call a function of Node's, given the internal module that a frame shows it in.
'use strict';

/** @type {[module: RegExp, prefix: string][]} the first match counts */
const PREFIXES = [
  [/^(timers|internal\/timers)$/, ''],
  [/^internal\/process\/task_queues$/, 'process.'],
  [/^internal\/console\//, 'console.'],
  [/^internal\/fs\/promises$/, 'fs.promises.'],
  [/^internal\/dns\/promises$/, 'dns.promises.'],
  [/^internal\/crypto\/webcrypto$/, 'crypto.subtle.'],
  [/^events$/, 'EventEmitter.'],
  [/^timers\/promises$/, 'timers.promises.'],
  [/^(internal\/)?(modules|deps|bootstrap|per_context)\//, ''],
  [/^internal\/streams\//, 'stream.'],
  [/^_http_/, 'http.'],
  [/^_tls_/, 'tls.'],
];

/** Here one function serves under many names: zlib.gzip is asyncBufferWrapper. */
const SHARES_FUNCTIONS = /^(internal\/(console|dns)\/|zlib$|events$)/;
/** V8 places a call at the name of its method, if it has one. */
const METHOD_CALL = /(?<=\.)(?!(?:call|apply)\b)[\w$]+(?=\s*\()/y;

/**
 * The caller's source is the second choice, for it may hold the function under a name of its own.
 * @param {string} script the frame's, such as "node:internal/fs/promises"
 * @param {string} name its function's, as V8 has it: "readFile", "Server.listen"
 * @param {string} line of the caller's source
 * @param {number} column of the call in it, from 0
 */
function apiName(script, name, line, column) {
  const module = script.replace(/^node:/, '');
  const parts = name.replace(/^(module\.)?exports\./, '').split('.');
  const own = parts.pop() ?? '';
  METHOD_CALL.lastIndex = column;
  const written = !own || SHARES_FUNCTIONS.test(module) ? METHOD_CALL.exec(line)?.[0] : undefined;
  const method = written ?? own;
  if (!method || method === 'queueMicrotask') return method;
  if (method.startsWith('importModuleDynamically')) return 'import';
  if (method === 'getStdin') return 'process.stdin';
  if (parts.length > 0) return `${parts.join('.')}.${method}`;
  if (/^[A-Z]/.test(method)) return `new ${method}`;
  const prefix = PREFIXES.find(([pattern]) => pattern.test(module))?.[1];
  return `${prefix ?? `${module.replace(/^internal\//, '').split('/')[0]}.`}${method}`;
}

module.exports = { apiName };
