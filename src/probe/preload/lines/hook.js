// A hook for module.register(), which runs in the loader's thread, after those of the program.
'use strict';

const { treat } = require('./treat.js');

/** @type {{variables: boolean, packages: RegExp, home: string}} */
let settings;
/** Those of the program's own thread are positive. */
let lastFile = 0;

/** @param {typeof settings} given */
exports.initialize = (given) => void (settings = given);

/** @type {(url: string, context: object, next: Function) => Promise<object>} */
exports.load = async (url, context, next) => {
  const loaded = await next(url, context);
  const { variables, packages, home } = settings;
  const isUsers = url.startsWith('file:') && !packages.test(url.replace(`${home}/`, '/'));
  if (!isUsers || !/^module(-typescript)?$/.test(loaded.format)) return loaded;
  try {
    const text =
      typeof loaded.source === 'string' ? loaded.source : new TextDecoder().decode(loaded.source);
    const hasTypes = loaded.format !== 'module';
    const source = treat(text, { goal: 'module', hasTypes, file: --lastFile, variables });
    return { ...loaded, source };
  } catch {
    return loaded;
  }
};
