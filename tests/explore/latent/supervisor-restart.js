'use strict';
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');

class Supervisor {
  child = null;

  start() {
    const child = spawn('cat', [], { stdio: ['pipe', 'ignore', 'inherit'] });
    this.child = child;
    child.on('exit', () => {
      this.child = null;
    });
    return child;
  }

  async restart() {
    this.child.kill('SIGKILL');
    await sleep(80);
    return this.start();
  }
}

async function main() {
  const supervisor = new Supervisor();
  const first = supervisor.start();
  await once(first, 'spawn');
  const [second] = await Promise.all([supervisor.restart(), once(first, 'exit')]);
  const ok = supervisor.child === second;
  console.log(ok ? 'ok the service was restarted' : 'FAIL the supervisor lost track of its service');
  process.exitCode = ok ? 0 : 1;
  second.stdin.end();
}

main();
