// The `perf_hooks` module.
'use strict';

const { defineMissing } = require('../core/unsupported');

exports.performance = require('../shared/performance').performance;
defineMissing(exports, 'perf_hooks');
