// `diff` on runs of several processes.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { loopscope, scratch } = require('../support/loopscope');

const skip = parseInt(process.versions.node) < 20 && '--node needs Node 20';

/** Records `node main.js` as MODE.loop for each mode, and returns a way to compare them. */
function record(files, modes) {
  const cwd = scratch(files);
  for (const MODE of modes) {
    const env = { ...process.env, MODE, NODE_TEST_CONTEXT: undefined };
    loopscope(['record', '-o', `${MODE}.loop`, '--node', '--', 'node', 'main.js'], { cwd, env });
  }
  return (left, right, ...args) => {
    const ran = loopscope(['diff', '--json', `${left}.loop`, `${right}.loop`, ...args], { cwd });
    assert.ok(ran.stdout, ran.stderr);
    const diff = JSON.parse(ran.stdout);
    assert.equal(ran.status, Number(diff.differs));
    return diff;
  };
}

test('children are paired by what they ran, and each is compared', { skip }, () => {
  const diff = record(
    {
      'main.js': `const { spawnSync } = require('node:child_process');
      const { MODE } = process.env;
      const files = { swapped: ['b.js', 'a.js'], fewer: ['a.js'] }[MODE] ?? ['a.js', 'b.js'];
      for (const file of files) spawnSync(process.execPath, [file]);`,
      'a.js': `console.log('a');`,
      'b.js': `console.log(process.env.MODE === 'changed' ? 'other' : 'b');`,
    },
    ['plain', 'swapped', 'changed', 'fewer'],
  );
  assert.equal(diff('plain', 'swapped').differs, false);
  const changed = diff('swapped', 'changed');
  assert.deepEqual(changed.pairs, [{ name: 'node b.js', left: 'p2', right: 'p3' }]);
  assert.match(changed.rows[0].right, /other/);
  assert.deepEqual(diff('plain', 'fewer').unpaired, [{ name: 'node b.js', left: 'p3' }]);
  assert.equal(diff('swapped', 'changed', '--only', 'a.js').differs, false);
  assert.deepEqual(diff('swapped', 'changed', '--only', 'p2').shown, { left: 'p2', right: 'p3' });
});

test('tests are paired by name, however they were shared out', { skip }, () => {
  const diff = record(
    {
      'main.js': `const { spawnSync } = require('node:child_process');
      const shares = process.env.MODE === 'one' ? ['a b', 'c'] : ['c a', 'b'];
      for (const SHARE of shares)
        spawnSync(process.execPath, ['tests.js'], { env: { ...process.env, SHARE }, stdio: 'ignore' });
      console.log('done');`,
      'tests.js': `const { MODE, SHARE } = process.env;
      for (const name of SHARE.split(' ')) require('node:test')(name, async () => {
        await new Promise((done) => setImmediate(function step() { done(); }));
        console.log(name + (MODE === 'one' ? '' : ' (' + process.pid + 'ms)'));
        if (MODE === 'loud' && name === 'c') console.log('extra');
        if (MODE === 'bad' && name === 'b') throw new Error('boom');
      });`,
    },
    ['one', 'two', 'bad', 'loud'],
  );
  const same = diff('one', 'two');
  assert.equal(same.differs, false, same.reason.join('\n'));
  assert.match(same.not_compared.join(), /outside any test/);
  const bad = diff('one', 'bad');
  assert.deepEqual(bad.tests, [{ name: 'b', left: 'passed', right: 'failed' }]);
  assert.match(bad.reason[1], /boom/);
  assert.deepEqual(
    diff('one', 'loud').pairs.map(({ name }) => name),
    ['c'],
  );
  assert.equal(diff('one', 'bad', '--only', 'p2.t1').differs, false);
  assert.equal(diff('one', 'bad', '--only', 'b').differs, true);
});

test('what an untraced process prints is compared too', { skip }, () => {
  const diff = record(
    {
      'main.js': `const { fork, spawn } = require('node:child_process');
      spawn('echo', [process.env.MODE], { stdio: 'inherit' });
      fork('a.js');`,
      'a.js': '',
    },
    ['one', 'two'],
  );
  assert.match(diff('one', 'two').reason.join('\n'), /only in two.loop: two/);
  assert.equal(diff('one', 'one').differs, false);
});

test('--only compares just that test or request of a single process', { skip }, () => {
  const programs = [
    `require('node:test')('same', () => console.log('same'));
    require('node:test')('other', () => console.log(process.env.MODE));`,
    `const http = require('node:http');
    const get = (path, then) =>
      http.get({ host: '127.0.0.1', port: server.address().port, path, agent: false },
        (response) => response.resume().on('end', then));
    const server = http.createServer(({ url }, response) => {
      console.log(url === '/same' ? url : process.env.MODE);
      response.end();
    });
    server.listen(0, '127.0.0.1', () => get('/same', () => get('/other', () => server.close())));`,
  ];
  for (const program of programs) {
    const diff = record({ 'main.js': program }, ['one', 'two']);
    assert.equal(diff('one', 'two', '--only', 'same').differs, false);
    assert.equal(diff('one', 'two', '--only', 'other').differs, true);
  }
});

const swapping = `const order = [];
  const steps = [function first() { order.push(1); }, function second() { order.push(2); }];
  const opens = [];
  for (const step of steps) new Promise((open) => opens.push(open)).then(step);
  for (const open of process.env.MODE === 'bad' ? opens.reverse() : opens) open();`;

test('the swap is found in the child, though it is the parent that fails', { skip }, () => {
  const diff = record(
    {
      'main.js': `const said = require('node:child_process').execSync('node child.js');
      process.exitCode = String(said) === '1,2' ? 0 : 1;`,
      'child.js': `${swapping} setImmediate(() => process.stdout.write(order.join()));`,
    },
    ['good', 'bad'],
  );
  const { swap } = diff('good', 'bad');
  assert.deepEqual(
    [swap.late.name, swap.early.name, swap.late.file],
    ['first', 'second', 'child.js'],
  );
});

test('the swap is that of the test that failed', { skip }, () => {
  const diff = record(
    {
      'main.js': `const test = require('node:test');
      test('harmless', async () => { ${swapping.replaceAll('function ', 'function other_')} });
      test('racy', async () => { ${swapping}
        await new Promise(setImmediate);
        require('node:assert').equal(order.join(), '1,2');
      });`,
    },
    ['good', 'bad'],
  );
  const { swap } = diff('good', 'bad');
  assert.deepEqual([swap.late.name, swap.early.name], ['first', 'second']);
});
