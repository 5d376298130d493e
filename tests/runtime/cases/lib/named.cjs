console.log('commonjs body');
const one = 1, two = 2;
module.exports = { one, two };
