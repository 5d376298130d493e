'use strict';
const { setTimeout: sleep } = require('node:timers/promises');

const LEASE_MS = 110;

const locks = {
  expiresAt: 0,
  acquire() {
    this.expiresAt = performance.now() + LEASE_MS;
  },
  renew() {
    if (performance.now() > this.expiresAt) throw new Error('the lease has expired');
    this.acquire();
  },
};

async function migrate(steps) {
  locks.acquire();
  for (let step = 0; step < steps; step++) {
    await sleep(20);
    locks.renew();
  }
}

migrate(3).then(
  () => console.log('ok migrated in 3 steps'),
  (error) => {
    console.log(`FAIL ${error.message}`);
    process.exitCode = 1;
  },
);
