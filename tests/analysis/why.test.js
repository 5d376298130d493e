'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { cases, loopscope, scratch } = require('../support/loopscope');

const basics5 = path.join(cases, 'basics', '5-promise-before-timer.js');
const race = path.join(cases, 'races', 'timeout-vs-immediate.js');

const PRELUDE = `const a = () => console.log('A');
const b = () => console.log('B');
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
`;
const stat = (callback) => `require('fs').stat('.', ${callback});`;
const RACERS = `setTimeout(() => console.log('t'), 1);\n`;

/** The answer with its lines joined, so that a match does not depend on where they break. */
function why(args, input) {
  const result = loopscope(['why', ...args], { input });
  return { ...result, prose: result.stdout.replace(/\s+/g, ' ') };
}

function decide(code, ...options) {
  const { stdout, stderr } = why(['--json', ...options, '-', 'A', 'B'], PRELUDE + code);
  assert.notEqual(stdout, '', stderr);
  const { first, verdict, rule } = JSON.parse(stdout);
  return { first, verdict, rule };
}

// In each program A is printed before B.
const GUARANTEED = [
  ['same-callback', 'setTimeout(() => { a(); b(); });'],
  ['run-to-completion', 'setTimeout(b); a();'],
  ['run-to-completion', 'setImmediate(() => { process.nextTick(b); a(); });'],
  ['drain', 'setTimeout(b); Promise.resolve().then(a);'],
  ['drain', 'setTimeout(() => Promise.resolve().then(a)); setTimeout(b);'],
  ['ticks-first', 'Promise.resolve().then(b); process.nextTick(a);'],
  ['microtasks-finish', 'queueMicrotask(() => { process.nextTick(b); queueMicrotask(a); });'],
  ['queue', 'Promise.resolve().then().then(b); Promise.resolve().then(a);'],
  ['queue', 'setImmediate(a); setImmediate(b);'],
  [
    'queue',
    `${RACERS}setImmediate(() => {\nPromise.resolve().then(a);\nPromise.resolve().then(b);\n});`,
  ],
  ['same-delay', 'setTimeout(a, 1); setTimeout(b, 0);'],
  ['shorter-delay', 'setTimeout(a, 10); setTimeout(b, 11);'],
  ['shorter-delay', 'sleep(10).then(a);\nsleep(20).then(b);'],
  ['shorter-delay', `sleep(10).then(a);\nsleep(20).then(b);\n${RACERS}setImmediate(() => {});`],
  ['delays-add-up', 'setTimeout(a, 15); setTimeout(() => setTimeout(b, 10), 10);'],
  ['phases', stat('() => { setTimeout(b); setImmediate(a); }')],
  ['phases', 'setTimeout(() => { setTimeout(b); setImmediate(a); });'],
  ['phases', stat(`() => { ${stat('b')} setImmediate(a); }`)],
  ['phases', 'setImmediate(() => setTimeout(b)); setImmediate(a);'],
  ['run-to-completion', stat(`() => { ${stat('b')} a(); }`)],
  [
    'phases',
    `const timers = require('timers/promises');
    (async () => { await timers.setTimeout(9); setTimeout(b); a(await timers.setImmediate());
    await timers.setTimeout(30); })();`,
  ],
  ['join', `Promise.allSettled([sleep(1).then(a), new Promise(setImmediate)]).then(b);`],
  ['join', `Promise.all([sleep(1).then(a), new Promise(setImmediate)]).then(b);`],
  ['cause', `new Promise((r) => setTimeout(() => { console.log('A'); r(); }, 5)).then(b);`],
  ['drain', `import('os'); Promise.resolve().then(() => {}).then(a); setTimeout(b);`],
  [
    'stream',
    `const net = require('net');
    const server = net.createServer((c) => c.end('x')).listen(0, '127.0.0.1', () =>
      net.connect(server.address().port, '127.0.0.1').on('data', a)
        .on('end', () => { b(); server.close(); }));`,
  ],
  // Whichever of the two settles it, that is after A.
  [
    'queue',
    `let open;
    new Promise((r) => (open = r)).then(b);
    setTimeout(() => { setImmediate(a); setImmediate(open); ${stat('() => setTimeout(open)')} });`,
  ],
  ['last', `process.on('exit', b); ${stat('a')}`],
  ['last', `process.once('beforeExit', b); setTimeout(a, 5);`],
];

const TIMING = [
  [
    'unproved',
    `const timer = setTimeout(a); setImmediate(() => timer.unref());
    process.once('beforeExit', () => { b(); setTimeout(() => {}, 10); });`,
  ],
  ['timer-due', 'setTimeout(a); setImmediate(b);'],
  ['timer-not-due', 'setTimeout(b, 100); setImmediate(a);'],
  ['timer-not-due', 'setImmediate(() => { setTimeout(b); setImmediate(a); });'],
  ['timer-due', 'setTimeout(() => setTimeout(a, 5)); setImmediate(() => setTimeout(b, 5));'],
  ['timer-due', 'setTimeout(() => setImmediate(b)); setTimeout(a);'],
  ['deadlines', 'setTimeout(b, 2); setTimeout(a, 1);'],
  [
    'timer-lists',
    'setTimeout(() => {}, 20); setTimeout(() => { setTimeout(a, 10); setTimeout(b, 20); }, 15);',
  ],
  ['refresh', 'const t = setTimeout(b, 5); setTimeout(() => t.refresh(), 4); setTimeout(a, 7);'],
  [
    'old-node',
    'sleep(1).then(() => { setTimeout(b); setImmediate(a); setTimeout(() => {}, 50); });',
  ],
  // The job that sets a timer might have run in the drain of the promise's other settler.
  [
    'old-node',
    `new Promise((r) => { setTimeout(r, 9); ${stat('r')} }).then(() => setTimeout(() => {}, 50));
    setTimeout(() => { setTimeout(b); setImmediate(a); });`,
  ],
  ['io', stat('a') + stat('b')],
  ['io', `setTimeout(b, 1000); ${stat('a')}`],
  // Either racer may settle the promise.
  [
    'promise',
    'let open;\nnew Promise((r) => (open = r)).then(b);\n' +
      'setTimeout(() => {\na();\nopen();\n});\nsetImmediate(() => {\nopen();\n});',
  ],
  ['promise', 'Promise.race([sleep(1).then(a), new Promise(setImmediate)]).then(b);'],
  // The timer was cleared, but might have fired first.
  [
    'promise',
    `new Promise((r) => { const t = setTimeout(r, 9);
    ${stat('() => { a(); clearTimeout(t); setImmediate(() => r(sleep(1))); }')} }).then(b);`,
  ],
  [
    'promise',
    `let t;
    const read = new Promise((r) => { ${stat('() => r(a())')} });
    Promise.race([read, new Promise((r) => (t = setTimeout(r, 900)))]).then(() => b(clearTimeout(t)));`,
  ],
  // The timer that had settled it might have been cleared.
  [
    'promise',
    `const p = new Promise((r) => { const t = setTimeout(r, 1);
    setImmediate(() => { clearTimeout(t); setTimeout(r, 9); }); });
    setTimeout(() => { p.then(a); setImmediate(b); }, 1);`,
  ],
  [
    'promise',
    `new Promise((r) => { const t = setTimeout(r, 1);
    setImmediate(() => { clearTimeout(t); setTimeout(r, 9); }); }).then(a);
    setTimeout(b, 1);`,
  ],
  // The throw leaves the rejection to be reported after whichever macrotask comes next.
  [
    'promise',
    `process.on('uncaughtException', () => {}).on('unhandledRejection', b);
    queueMicrotask(() => process.nextTick(() => { throw 1; }));
    Promise.reject(new Error()); ${stat('a')}`,
  ],
  // The race is to resolve the promise, even with another.
  [
    'promise',
    'new Promise((r) => { setTimeout(() => { a(); r(sleep(1)); }); setImmediate(r); }).then(b);',
  ],
  [
    'promise',
    'let open;\nnew Promise((r) => (open = r)).then(b);\n' +
      "setTimeout(() => {\na();\nopen();\n});\nsetImmediate(() => {\n`it's ${open()}`;\n});",
  ],
  ['promise', `import('os').then(a); setTimeout(b);`],
  [
    'reply',
    `const net = require('net');
    const server = net.createServer((c) => setTimeout(() => { a(); c.end('x'); }, 200));
    server.listen(0, '127.0.0.1', () =>
      net.connect(server.address().port, '127.0.0.1').on('data', () => b(server.close())));`,
  ],
  // One rejection is enough to settle Promise.all.
  [
    'timer-due',
    'Promise.all([sleep(1).then(a), new Promise((_, no) => setImmediate(no))]).catch(b);',
  ],
  // The promise had settled by then, but only by luck.
  ['promise', 'const p = sleep(1);\nsetImmediate(() => p.then(a));\nsetImmediate(b);'],
  [
    'promise',
    'const p = sleep(1);\nsetImmediate(async () => {\nawait Promise.resolve().then(() => p);\na();\n});\nsetImmediate(b);',
  ],
  // It was subscribed to by then, but only by luck.
  ['promise', 'const p = sleep(9);\nsetImmediate(() => p.then(a));\nsetTimeout(b, 9);'],
  ['promise', 'Promise.all([new Promise(setImmediate), sleep(9)]).then(a);\nsetTimeout(b, 9);'],
];

for (const [rule, code] of GUARANTEED) {
  test(`guaranteed by ${rule}: ${code}`, () =>
    assert.deepEqual(decide(code), { first: 'a', verdict: 'guaranteed', rule }));
}

for (const [rule, code] of TIMING) {
  test(`timing by ${rule}: ${code}`, () => {
    assert.deepEqual(decide(code), { first: 'a', verdict: 'timing', rule });
    assert.equal(decide(code, '--detail', 'tasks').verdict, 'timing');
  });
}

const skipNode = parseInt(process.versions.node) < 20 && '--node needs Node 20';

// Everyday promise code. Other work is in flight that calls who knows what, and so might hold any
// resolve function that there is.
const BUSY = `const fs = require('fs');
setTimeout(() => [1].map(String), 37); fs.stat('.', () => [2].map(String));
async function save() { await sleep(2); [3].map(String); a(); }
`;
const EVERYDAY = {
  'an await of an async function': ['cause', '(async () => { await save(); b(); })();'],
  'a returned promise': [
    'cause',
    'setTimeout(async () => { await (async () => save())(); b(); });',
  ],
  'a chain of then()': ['cause', 'sleep(1).then(save).then(() => sleep(1)).finally(b);'],
  'a throw that is caught': ['cause', 'save().then(() => { throw 1; }).catch(b);'],
  'Promise.all': ['join', 'Promise.all([sleep(300), save()]).then(b);'],
  'an async generator': [
    'cause',
    '(async () => { for await (const _ of (async function* () { yield save(); })()) b(); })();',
  ],
  'a promisified callback': [
    'cause',
    `new Promise((resolve, reject) => {
      fs.stat('.', (error) => { console.log('A'); error ? reject(error) : resolve(); });
    }).then(b);`,
  ],
  'two sleeps': ['shorter-delay', 'sleep(10).then(a);\nsleep(20).then(b);'],
  'an immediate after an awaited read': [
    'phases',
    `(async () => { await fs.promises.readFile(${JSON.stringify(__filename)}); setTimeout(b); setImmediate(a); })();`,
  ],
  'a microtask, wherever its cause runs': [
    'drain',
    `Promise.race([sleep(1), sleep(2)]).then(async () => {
      setImmediate(b);
      await (async () => 1)();
      a();
    });`,
  ],
};
for (const [name, [rule, code]] of Object.entries(EVERYDAY)) {
  for (const options of [[], ['--node']]) {
    test(`guaranteed amid other work: ${name} ${options}`, { skip: options[0] && skipNode }, () =>
      assert.deepEqual(decide(BUSY + code, ...options), {
        first: 'a',
        verdict: 'guaranteed',
        rule,
      }),
    );
  }
}

test('an abort may settle the promise of a timer', { skip: skipNode }, () => {
  const code = `const stop = new AbortController();
    setTimeout(a, 1);
    require('timers/promises').setTimeout(1, 0, { signal: stop.signal }).then(b, b);
    setTimeout(() => {}, 30); setImmediate(() => stop.abort());
    for (const end = Date.now() + 3; Date.now() < end; );`;
  assert.equal(decide(code).verdict, 'timing');
  assert.equal(decide(code, '--node').verdict, 'timing');
});

// In each, slower input or output would put B first.
const BATCHED = {
  'two lines in one read': [
    'arrival',
    `const { stdout } = require('child_process').spawn('printf', ['1\\n2\\n']);
    require('readline').createInterface({ input: stdout }).on('line', async (line) => {
      if (line === '2') a();
      await null;
      if (line === '1') b();
    });`,
  ],
  'two listeners in one callback': [
    'arrival',
    `const child = require('child_process').spawn('true', { stdio: 'ignore' });
    child.on('exit', () => setImmediate(b));
    child.on('close', () => console.log('A'));`,
  ],
  "a stream's end": [
    'arrival',
    `const http = require('http');
    const server = http.createServer((_, reply) => reply.end('x')).listen(0, '127.0.0.1', () =>
      http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, (reply) => {
        setImmediate(b);
        reply.resume().on('end', () => a(server.close()));
      }));`,
  ],
  'writes on the thread pool': [
    'late-write',
    `for (const line of ['A\\n', 'B\\n']) require('fs').write(1, line, () => {});`,
  ],
  "an unref'd timer": [
    'unproved',
    `process.once('beforeExit', () => b(setTimeout(() => {}, 9)));
    setTimeout(a, 1).unref();
    setImmediate(() => {});
    for (const end = Date.now() + 5; Date.now() < end; );`,
  ],
};
for (const [name, [rule, code]] of Object.entries(BATCHED)) {
  for (const detail of ['full', 'tasks']) {
    test(`no guarantee with ${name}, at --detail ${detail}`, { skip: skipNode }, () =>
      assert.deepEqual(decide(code, '--node', '--detail', detail), {
        first: 'a',
        verdict: 'timing',
        rule,
      }),
    );
  }
}

for (const options of [[], ['--node']]) {
  test(
    `one call of a listener keeps its guarantees ${options}`,
    { skip: options[0] && skipNode },
    () => {
      const code = `const net = require('net');
      const server = net.createServer((socket) => socket.end('x')).listen(0, '127.0.0.1', () =>
        net.connect(server.address().port, '127.0.0.1').on('data', () => {
          setImmediate(b);
          server.close();
          process.nextTick(a);
        }));`;
      assert.deepEqual(decide(code, ...options), {
        first: 'a',
        verdict: 'guaranteed',
        rule: 'drain',
      });
    },
  );
}

test('a job that prints is not called hidden, nor a click the doing of the script', () => {
  const printed = why(['-', 'A'], `Promise.resolve('A').then(console.log);`);
  assert.match(printed.prose, /^"A" was printed by then on line 1,/);
  const page = `document.getElementById('go').onclick = () => console.log('A');`;
  const clicked = why(['--browser', '--click', 'go', '-', 'A'], page);
  assert.match(clicked.prose, /an event that the browser fires/);
});

test('timers of one helper go by its calls', () => {
  const code = `${PRELUDE}[[30, b], [10, a]].forEach(([ms, say]) => sleep(ms).then(() => say()));`;
  assert.match(why(['-', 'A', 'B'], code).prose, /sleep\(10\).* fell due .* sleep\(30\)/);
});

test('an accepted socket descends from its connection', { skip: skipNode }, () => {
  const code = `const net = require('net');
    const server = net.createServer((socket) => {
      console.log('A');
      socket.on('data', () => console.log('B')).on('end', () => server.close());
    });
    server.listen(0, '127.0.0.1', () => net.connect(server.address().port, '127.0.0.1').end('x'));`;
  assert.equal(decide(code, '--node').verdict, 'guaranteed');
});

test('a browser orders timers, and frames, but not one against the other', () => {
  const browser = (code) => decide(code, '--browser');
  assert.equal(browser('setTimeout(a, 0); setTimeout(b, 1);').verdict, 'guaranteed');
  assert.equal(
    browser('requestAnimationFrame(a); requestAnimationFrame(b);').verdict,
    'guaranteed',
  );
  assert.equal(browser('requestAnimationFrame(b); setTimeout(a);').rule, 'task-sources');
  assert.equal(
    browser('requestAnimationFrame(() => setTimeout(b)); requestAnimationFrame(a);').verdict,
    'guaranteed',
  );
  const secondBeat =
    'let n = 0; const id = setInterval(() => ++n === 2 && b(clearInterval(id)), 10);';
  assert.equal(browser(`setTimeout(a, 15); ${secondBeat}`).verdict, 'guaranteed');
  assert.equal(browser(`setTimeout(() => setTimeout(a, 5), 9); ${secondBeat}`).rule, 'beat');
});

for (const options of [[], ['--detail', 'tasks'], ['--node']]) {
  test(`a microtask before a timer, and a timeout against an immediate ${options}`, (t) => {
    if (options[0] === '--node' && skipNode) return t.skip(skipNode);
    const sure = why([...options, basics5, 'boo', 'foo']);
    assert.match(
      sure.prose,
      /^boo ran before foo\. Guaranteed: microtasks drain before the next macrotask/,
    );
    assert.doesNotMatch(sure.prose, /timing/i);
    const unsure = why([...options, race, 'timeout', 'immediate']);
    assert.match(unsure.prose, /Timing: a timer runs only if it is due/);
    assert.doesNotMatch(unsure.prose, /guaranteed/i);
    assert.equal(unsure.status, 0);
  });
}

test('--require-guaranteed passes only for that very order', () => {
  const status = (...args) => why(['--require-guaranteed', ...args]).status;
  assert.equal(status(basics5, 'boo', 'foo'), 0);
  assert.equal(status(basics5, 'foo', 'boo'), 1);
  assert.equal(status(basics5, 'foo', 'foo'), 1);
  assert.equal(status(race, 'timeout', 'immediate'), 1);
  assert.equal(status(basics5, 'boo'), 2);
  assert.equal(status(basics5, 'boo', 'nothing'), 2);
  const cleared = 'clearTimeout(setTimeout(function late() {})); console.log(1)';
  assert.equal(status('-e', cleared, '1', 'late'), 1);
});

test('one callback: its origin, causes, readiness and what it waited behind', () => {
  const code = `setImmediate(function outer() {
    setTimeout(function slow() { const end = Date.now() + 30; while (Date.now() < end); }, 5);
    setTimeout(function target() {}, 10);
  });`;
  const { prose } = why(['-', 'target'], code);
  assert.match(
    prose,
    /scheduled by outer with setTimeout\(\) on line 3\. 3 \| setTimeout\(function target/,
  );
  assert.match(prose, /when its 10 ms had passed\. It waited 2\d(\.\d+)? ms behind: slow /);
  assert.match(prose, /the main script outer setImmediate on line 1 target setTimeout on line 3/);
  const data = JSON.parse(why(['--json', '-', 'target'], code).stdout);
  const names = (list) => list.map(({ name }) => name);
  assert.deepEqual(names(data.causes), ['main script', 'outer', 'target']);
  assert.deepEqual(names(data.behind), ['slow']);
});

test('a callback that never ran says what became of it', () => {
  const code = `const id = setTimeout(function cleared() {}, 9);
    setImmediate(function clearer() { clearTimeout(id); });
    setTimeout(function ignored() {}, 9).unref();`;
  assert.match(why(['-', 'cleared'], code).prose, /never ran: it was cleared .* during clearer/);
  assert.match(why(['-', 'ignored'], code).prose, /never ran: it was unref'd/);
});

test('every candidate that is offered can be given back', () => {
  const code = `let n = 0;
    function helper() { console.log("it's a\\nline #2"); }
    const id = setInterval(function beat() { if (++n === 3) { clearInterval(id); helper(); } }, 5);
    setTimeout(() => {}, 1);`;
  const offered = (name) => {
    const { status, stderr } = why(['-', name], code);
    assert.equal(status, 2);
    return [...stderr.matchAll(/^ {2}(\S.*?)(?: {3}.*)?$/gm)].map(([, word]) =>
      word.replace(/^'|'$/g, '').replaceAll("'\\''", "'"),
    );
  };
  assert.deepEqual(offered('beat'), ['beat#1', 'beat#2', 'beat#3']);
  assert.deepEqual(offered('beat#4'), offered('beat'));
  assert.deepEqual(offered('unheard'), ["it's a", 'line #2', 'main script', 'beat', '() => {}']);
  assert.deepEqual(offered('BEA'), ['beat']);
  assert.match(why(['-', 'beat'], code).stderr, /'beat#3' .* printed "it's a"/);
  const resumed = '(async function save() { await 0; })();';
  assert.match(why(['-', 'the rest of save'], resumed).prose, /^The rest of save ran/);
  for (const name of [
    'the main script',
    'beat#2',
    '@1#3',
    'beat@1#1',
    '@2',
    "it's a",
    'line #2',
    'timeout:4',
    '() => {}',
    'line',
  ]) {
    assert.equal(why(['-', name], code).status, 0, name);
  }
  assert.match(why(['-', 'helper'], code).prose, /^helper\(\) was called during beat#3/);
  assert.match(
    why(['-', 'beat#1', 'beat#3'], code).prose,
    /Guaranteed: .* repeats keep their order/,
  );
});

test('a line of source stands for what it printed, or else what it scheduled', () => {
  const folder = scratch({
    'lib/app.js': `setTimeout(function late() {\nconsole.log('hi');\n}, 5);
      Promise.resolve().then(() => Promise.resolve());`,
  });
  const file = path.join(folder, 'lib', 'app.js');
  assert.match(why([file, 'app.js:1']).prose, /^late ran at/);
  assert.match(why([file, 'lib/app.js:2']).prose, /^"hi" was printed by late/);
  assert.match(why([file, `${file}:4`]).prose, /^`\(\) => Promise.resolve\(\)` ran at/);
  for (const name of ['pp.js:1', 'app.js:3']) assert.equal(why([file, name]).status, 2, name);
});

test('a recording answers as its script does', () => {
  const recording = path.join(scratch(), 'run.loop');
  loopscope(['record', basics5, '-o', recording]);
  assert.equal(why([recording, 'boo', 'foo']).stdout, why([basics5, 'boo', 'foo']).stdout);
});

test('escape sequences in output and names stay text', () => {
  const code = `setTimeout({ ['\\x1b[2J']() { console.log('\\x1b[31mred'); } }['\\x1b[2J']);`;
  for (const name of ['red', 'unheard']) {
    const { stdout, stderr } = why(['-', name], code);
    assert.notEqual(stdout + stderr, '');
    assert.ok(!(stdout + stderr).includes('\x1b'));
  }
});

test('an order that rests on thousands of others is still proved', () => {
  const code = `const chain = (left, done) => (left ? setImmediate(chain, left - 1, done) : done());
    chain(5000, a); chain(5000, b);`;
  assert.equal(decide(code, '--detail', 'tasks').verdict, 'guaranteed');
});

/** `x` and `y` are sockets, which print A and B when they have closed. */
const closing = (code) => `const net = require('net');
const server = net.createServer((peer) => peer.resume().on('error', () => {}));
server.listen(0, '127.0.0.1', () => {
  const [x, y, z] = [1, 2, 3].map(() => net.connect(server.address().port, '127.0.0.1'));
  x.on('close', a);
  y.on('close', b);
  process.on('exit', () => server.close());
  [server, x, y, z].forEach((handle) => handle.unref());
  server.on('connection', (peer) => peer.unref());
  setTimeout(() => {
    ${code}
  }, 20);
});`;
const CLOSINGS = [
  ['newest-first', 'y.destroy(); x.destroy();'],
  ['newest-first', 'y.destroy(); process.nextTick(() => x.destroy());'],
  ['newest-first', 'y.destroy(); setImmediate(() => x.destroy());'],
  ['phases', `x.destroy(); z.destroy().on('close', () => y.destroy());`],
  ['phases', 'x.destroy(); setImmediate(() => setImmediate(() => y.destroy()));'],
];
for (const options of [[], ['--node']]) {
  const skip = options[0] && skipNode;
  for (const [rule, code] of CLOSINGS) {
    test(`${rule}: ${code} ${options}`, { skip }, () =>
      assert.deepEqual(decide(closing(code), ...options), {
        first: 'a',
        verdict: 'guaranteed',
        rule,
      }),
    );
  }

  test(`closes that may or may not share a turn ${options}`, { skip }, () => {
    const code = `${stat('() => y.destroy()')} ${stat('() => x.destroy()')}`;
    assert.equal(decide(closing(code), ...options).verdict, 'timing');
  });

  test(`a test in the function above a close listener is not its own ${options}`, { skip }, () => {
    const script = path.join(cases, 'sockets', 'close-three-clients.js');
    assert.match(
      why([...options, script, 'c', 'b']).prose,
      /Guaranteed.*: close callbacks run newest first/,
    );
  });
}
