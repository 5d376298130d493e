// What only the model can say of a page: its places, paints and inputs, and its simulated network.
'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const { test } = require('node:test');
const { loopscope, outputOf, scratch, traceEvents } = require('../support/loopscope');

const only = (events, type) => events.filter(({ event }) => event === type);
const paintsOf = (args) =>
  only(traceEvents(args), 'paint').map(({ text }) =>
    JSON.parse(text)
      .map((row) => row.text)
      .join('|'),
  );

test('lines and columns are those of the .html file, however it was saved', () => {
  const text =
    '<p>é</p>\n<b id=b onclick="f()">x</b>\n<i>é</i><script>function f() {\n  null.x;\n}</script>';
  const folder = scratch({
    'plain.html': text,
    'DOS.HTM': `\ufeff${text.replaceAll('\n', '\r\n')}`,
  });
  for (const name of ['plain.html', 'DOS.HTM']) {
    const events = traceEvents([path.join(folder, name), '--click', 'b']);
    const lines = only(events, 'line').map(({ line, column }) => `${line}:${column}`);
    assert.deepEqual([...new Set(lines)], ['2:18', '4:3']);
    assert.deepEqual(
      only(events, 'call').map(({ line }) => line),
      [3, 2, 3],
    );
    assert.match(only(events, 'error')[0].text, /:4\n {2}null\.x;/);
  }
});

test('markup on standard input is a page, and no page runs on Node', () => {
  const input = '\n <p id=a>hi</p><script>console.log(a.textContent)</script>';
  assert.equal(loopscope(['run', '-'], { input }).stdout, 'hi\n');
  const { status, stderr } = loopscope(['run', '--node', '-e', input]);
  assert.match(stderr, /is a page, which only the browser model runs: leave out --node/);
  assert.equal(status, 2);
});

test('a script that cannot be had is named, and the page goes on', () => {
  const page =
    '<script src="https://cdn.example/a.js"></script><script src=absent.js></script><script>console.log(1)</script>';
  const { stdout, stderr } = loopscope(['run', '-e', page]);
  assert.match(
    stderr,
    /a\.js was not loaded: .* no network\n.*absent\.js was not loaded: .* no such file\n$/,
  );
  assert.equal(stdout, '1\n');
});

test('a spinner shows only if the loop is let go before the work', () => {
  const page = (start) => `<style>p { display: none } p.on { display: block }</style>
    <button id=go>Go</button><p id=spinner>Wait</p><script>
    function work() { for (const end = Date.now() + 50; Date.now() < end; ); spinner.className = '' }
    go.onclick = () => { spinner.className = 'on'; ${start} }</script>`;
  const paints = (start) => paintsOf(['-e', page(start), '--click', 'go']);
  assert.deepEqual(paints('work()'), ['Go']);
  assert.deepEqual(paints('Promise.resolve().then(work)'), ['Go']);
  assert.deepEqual(paints('requestAnimationFrame(work)'), ['Go']);
  assert.deepEqual(paints('setTimeout(work)'), ['Go', 'Go|Wait', 'Go']);
});

test('changes within one frame are painted together', () => {
  const page =
    '<p id=p></p><script>for (const ms of [2, 9, 40]) setTimeout(() => p.append(ms), ms)</script>';
  assert.deepEqual(paintsOf(['-e', page]), ['29', '2940']);
});

test('a timed input changes nothing before its time, and may find its element gone', () => {
  const page = `<button id=go onclick="this.remove()">Go</button>
    <script>for (const ms of [10, 30]) setTimeout(() => console.log(ms), ms)</script>`;
  const plain = traceEvents(['-e', page]);
  const used = traceEvents(['-e', page, '--click', 'go@50', '--click', 'go@20.5']);
  const before = (events) => events.filter(({ time }) => time < 20);
  assert.deepEqual(before(used), before(plain));
  assert.deepEqual(
    only(used, 'input').map(({ time, text }) => [time, text]),
    [[20.5, 'go@20.5']],
  );
  assert.deepEqual(
    only(used, 'listener').map(({ stage }) => stage),
    ['begin', 'end'],
  );
  assert.match(
    only(used, 'output').at(-1).text,
    /--click go@50: the page had no such element then/,
  );
});

test('a page that nobody used says how to', () => {
  const page = '<input id=q oninput="console.log(this.value)">';
  assert.match(
    loopscope(['run', '-e', page]).stderr,
    /listens for input on input#q; try: --type q=TEXT\n$/,
  );
  assert.match(
    loopscope(['trace', '-e', page]).stdout,
    /still listens for input on input#q: --click/,
  );
  const { stdout, stderr } = loopscope(['run', '-e', page, '--type', 'input[id=q]=a=@']);
  assert.deepEqual([stdout, stderr], ['a\na=\na=@\n', '']);
  assert.match(loopscope(['run', '-e', page, '--type', 'q']).stderr, /--type takes ID=TEXT/);
});

test('a request is answered by a comment, or else by {} after 100 ms, which is said once', () => {
  const code = `/* loopscope
    fetch: POST /a 201
    fetch: https://api.example/*b 1.5s [1]
    */
    for (const [url, method] of [['/a?q', 'post'], ['/a'], ['/c'], ['https://api.example/x/b']])
      fetch(url, { method }).then(async (response) =>
        console.log(Math.round(performance.now() / 100), response.status, await response.text()));`;
  const { stdout, stderr } = loopscope(['run', '--browser', '-e', code]);
  assert.equal(stdout, '1 201 {}\n1 200 {}\n1 200 {}\n15 200 [1]\n');
  assert.equal(stderr, 'simulated: /a gets 200 and {}\n');
});

test('explore finds the stale response that wins, though it prints nothing', () => {
  const page = (guard) => `<input id=q><p id=out></p><script>q.oninput = async () => {
    const asked = q.value; await fetch('/s'); ${guard} out.textContent = 'for ' + asked }</script>`;
  const explore = (guard) => loopscope(['explore', '-e', page(guard), '--type', 'q=ab']).stdout;
  const found = explore('');
  assert.match(found, /--schedule reply1:150\n[^]*> \(on the page\) p#out: for a\n[^]*2 outputs/);
  assert.match(explore('if (asked === q.value)'), /^1 output in \d+ runs; finished/m);
  const replay = ['-e', page(''), '--type', 'q=ab', '--schedule', 'reply1:150'];
  assert.equal(paintsOf(replay).at(-1), 'ab|for a');
  assert.equal(outputOf(traceEvents(replay)), '');
});

test('a large page takes neither time nor detail from its script', () => {
  const page = `${'<p>a <b>b</b></p>'.repeat(1500)}<script>console.log(performance.now() < 1)</script>`;
  const events = traceEvents(['-e', page]);
  assert.equal(outputOf(events), 'true\n');
  assert.deepEqual([only(events, 'skip').length, only(events, 'line').length], [0, 1]);
  assert.equal(JSON.parse(only(events, 'paint')[0].text).at(-1).text, '… and more');
});

test("a listener's await is told before the event goes on", () => {
  const page = "<p id=p></p><script>p.onclick = async () => { await fetch('/a') }</script>";
  const told = traceEvents(['-e', page, '--click', 'p']).filter(
    ({ event, code }) => event === 'subscribe' || (event === 'dispatch' && code === 3),
  );
  assert.deepEqual(
    told.slice(0, 2).map(({ event }) => event),
    ['subscribe', 'dispatch'],
  );
});

test('what elements lack is named', () => {
  const page =
    "<canvas id=c></canvas><script>c.getContext('2d')</script><script>HTMLFormElement</script>";
  assert.match(
    loopscope(['run', '-e', page]).stderr,
    /^.* not have element\.getContext\n.*HTMLFormElement is a part of browsers/,
  );
});
