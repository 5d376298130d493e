// process.emitWarning.
'use strict';

const { checkType, invalidArgType } = require('../shared/errors');

/** @typedef {Error & {code?: string, detail?: string}} Warning */
/** @typedef {{type?: string, code?: string, detail?: string, ctor?: unknown}} WarningOptions */

/**
 * The listener that `process` starts out with.
 * @param {Warning} warning
 */
exports.printWarning = function (warning) {
  if (!(warning instanceof Error)) return;
  const code = warning.code ? `[${warning.code}] ` : '';
  const detail = typeof warning.detail === 'string' ? `${warning.detail}\n` : '';
  require('../core/host').print(2, `(loopscope) ${code}${warning}\n${detail}`);
};

/**
 * @param {import('./events').Emitter} process
 * @param {string | Warning} warning
 * @param {string | WarningOptions | Function} [type]
 * @param {string | Function} [code]
 * @param {Function} [ctor] the stack begins at its caller
 */
exports.emitWarning = function (process, warning, type, code, ctor) {
  /** @type {WarningOptions} */
  const options =
    typeof type === 'object' && type !== null
      ? type
      : {
          type: typeof type === 'function' ? undefined : type,
          code: typeof code === 'function' ? undefined : code,
          ctor: [type, code, ctor].find((each) => typeof each === 'function'),
        };
  if (options.type !== undefined) checkType(options.type, 'type', 'string');
  if (options.code !== undefined) checkType(options.code, 'code', 'string');
  if (typeof warning === 'string') {
    warning = Object.assign(new Error(warning), { name: options.type || 'Warning' });
    if (options.code !== undefined) warning.code = options.code;
    if (typeof options.detail === 'string') warning.detail = options.detail;
    if (typeof options.ctor === 'function')
      require('../shared/standard/errors').error.captureStackTrace(warning, options.ctor);
  } else if (!(warning instanceof Error)) {
    throw invalidArgType('warning', 'of type string or an instance of Error', warning);
  }
  const isDeprecation = warning.name === 'DeprecationWarning';
  if (isDeprecation && Reflect.get(process, 'noDeprecation')) return;
  require('../shared/ticks').queueTick('process.emitWarning', () => {
    if (isDeprecation && Reflect.get(process, 'throwDeprecation')) throw warning;
    process.emit('warning', warning);
  });
};
