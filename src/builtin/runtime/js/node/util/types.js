'use strict';

module.exports = require('../../shared/types');
