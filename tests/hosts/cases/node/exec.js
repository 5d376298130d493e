const util = require('util');
const exec = util.promisify(require('child_process').exec);

(async () => {
  const { stdout } = await exec('echo hi');
  console.log('stdout:', stdout.trim());
})();
