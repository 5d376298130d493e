exports.sawMain = require('../require-kinds');
module.exports.second = 2;
console.log('cycle body');
