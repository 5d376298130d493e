module.exports = require('./passed-on.cjs');
