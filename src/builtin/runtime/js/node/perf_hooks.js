// The `perf_hooks` module.
'use strict';

const { defineUnsupported } = require('../core/unsupported');

exports.performance = require('../shared/performance').performance;
defineUnsupported(exports, 'perf_hooks', [
  'eventLoopUtilization',
  'timerify',
  'PerformanceObserver',
  'createHistogram',
  'monitorEventLoopDelay',
]);
