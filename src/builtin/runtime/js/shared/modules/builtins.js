// Node's own modules: those that the model has are loaded, and the rest get a hint.
'use strict';

const host = require('../../core/host');
const { S_ } = require('../../core/stored');

const PREFIX = 'node:';

const builtinModules = `assert assert/strict async_hooks buffer child_process cluster console
  constants crypto dgram diagnostics_channel dns dns/promises domain events fs fs/promises http
  http2 https inspector inspector/promises module net os path path/posix path/win32 perf_hooks
  process punycode querystring readline readline/promises repl stream stream/consumers
  stream/promises stream/web string_decoder sys timers timers/promises tls trace_events tty url
  util util/types v8 vm wasi worker_threads zlib node:sea node:sqlite node:test
  node:test/reporters`.split(/\s+/);

/** @param {string} specifier */
const bare = (specifier) =>
  specifier.startsWith(PREFIX) ? specifier.slice(PREFIX.length) : specifier;

/** @param {string} specifier */
function isBuiltin(specifier) {
  return builtinModules.includes(specifier) || builtinModules.includes(bare(specifier));
}

/** @param {string} specifier one that is built in */
function load(specifier) {
  const exports = host.loadBuiltin?.(bare(specifier));
  host.nodeModule ??= specifier;
  if (exports) return exports;
  throw require('../../core/unsupported').unsupported(
    S_("the module '{specifier}'", { specifier }),
  );
}

module.exports = { bare, builtinModules, isBuiltin, load };
