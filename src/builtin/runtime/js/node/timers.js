// The `timers` module.
'use strict';

const { lazy } = require('../core/native');

const PROMISIFY = Symbol.for('nodejs.util.promisify.custom');

const timers = { ...require('./timers/callbacks') };

lazy(timers, 'promises', () => require('./timers/promises'), true);
lazy(timers.setTimeout, PROMISIFY, () => require('./timers/promises').setTimeout);
lazy(timers.setImmediate, PROMISIFY, () => require('./timers/promises').setImmediate);

module.exports = timers;
