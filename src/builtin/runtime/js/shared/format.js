// What console.log and util.format make of their arguments, percent specifiers included.
'use strict';

/** @typedef {Partial<import('./inspect/inspect').Options>} Options */

/** @param {unknown} value @param {Options} options */
function inspect(value, options) {
  return require('./inspect/inspect').inspect(value, options);
}

/**
 * Whether the script, rather than the language, says how `object` becomes text.
 * @param {any} object
 */
function hasOwnWording(object) {
  return [object.toString, object[Symbol.toPrimitive]].some(
    (method) =>
      typeof method === 'function' &&
      !/\[native code\]\s*\}$/.test(Function.prototype.toString.call(method)),
  );
}

/** @param {unknown} value @param {Options} options */
function asString(value, options) {
  const isInspected =
    typeof value === 'object'
      ? value !== null && !hasOwnWording(value)
      : typeof value === 'number' || typeof value === 'bigint';
  if (!isInspected) return String(value);
  return inspect(value, { ...options, depth: 0, colors: false, compact: 3 });
}

/** @param {(value: any) => number} convert @param {boolean} keepsBigInt */
function numeric(convert, keepsBigInt) {
  return (/** @type {unknown} */ value, /** @type {Options} */ options) => {
    if (typeof value === 'symbol') return 'NaN';
    const number = keepsBigInt && typeof value === 'bigint' ? value : convert(value);
    return inspect(number, { ...options, colors: false });
  };
}

/** @param {unknown} value */
function asJson(value) {
  try {
    return `${JSON.stringify(value)}`;
  } catch (error) {
    if (error instanceof TypeError && /cyclic/.test(error.message)) return '[Circular]';
    throw error;
  }
}

/** @type {Record<string, (value: unknown, options: Options) => string>} */
const SPECIFIERS = {
  s: asString,
  d: numeric(Number, true),
  i: numeric((value) => parseInt(value), true),
  f: numeric(parseFloat, false),
  j: asJson,
  o: (value, options) =>
    inspect(value, { ...options, showHidden: true, showProxy: true, depth: 4 }),
  O: inspect,
  c: () => '',
};

/** @param {Options} options @param {unknown[]} args */
function formatWithOptions(options, args) {
  const parts = [];
  let used = 0;
  if (typeof args[0] === 'string' && args.length > 1) {
    used = 1;
    const fill = (/** @type {string} */ specifier, /** @type {string} */ letter) => {
      if (letter === '%') return '%';
      return used < args.length ? SPECIFIERS[letter](args[used++], options) : specifier;
    };
    parts.push(args[0].replace(/%([sdifjoOc%])/g, fill));
  }
  for (const arg of args.slice(used))
    parts.push(typeof arg === 'string' ? arg : inspect(arg, options));
  return parts.join(' ');
}

module.exports = { formatWithOptions };
