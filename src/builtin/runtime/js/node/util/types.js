'use strict';

module.exports = require('../../shared/types');

require('../../core/unsupported').defineMissing(module.exports, 'util.types');
