// The real program in a real terminal, which is a tmux server of the test's own.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const {
  binary,
  isAlive,
  outputOf,
  scratch,
  stateOf,
  traceEvents,
  waitFor,
} = require('../support/loopscope');

const ENDLESS = 'setInterval(() => console.log("beat"), 100);';
const children = (pid) =>
  fs
    .readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8')
    .split(' ')
    .filter(Boolean)
    .map(Number);

/** Types `command` at a shell in a folder that holds `files`. $L is the program. */
function terminal(t, command, files = { 'a.js': ENDLESS }) {
  const folder = scratch(files);
  const env = { ...process.env, L: binary, LC_ALL: 'C.UTF-8', PS1: '$ ', NO_COLOR: '', VISUAL: '' };
  env.XDG_STATE_HOME = path.join(folder, 'state');
  const server = ['-u', '-f', '/dev/null', '-S', path.join(folder, 'tmux')];
  const tmux = (...args) => execFileSync('tmux', [...server, ...args], { encoding: 'utf8', env });
  const shell = 'ulimit -c 0; HISTFILE= exec bash --norc --noediting';
  tmux(
    'new-session',
    '-d',
    '-x',
    '80',
    '-y',
    '24',
    '-c',
    folder,
    shell,
    ';',
    'set',
    'status',
    'off',
  );
  t.after(() => spawnSync('tmux', [...server, 'kill-server']));
  const ask = (format) => tmux('display', '-p', format).trim();
  const self = {
    ask,
    folder,
    tmux,
    screen: (...flags) => tmux('capture-pane', '-p', ...flags),
    press: (...keys) => tmux('send-keys', ...keys),
    sees: (pattern) => waitFor(pattern, () => pattern.test(self.screen())),
    viewer: () => children(ask('#{pane_pid}'))[0],
    modes: () =>
      ask('#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{keypad_cursor_flag} ') +
      execFileSync('stty', ['-g', '-F', ask('#{pane_tty}')]),
    restored: () => waitFor('the terminal to be restored', () => self.modes() === modes),
  };
  const modes = self.modes();
  self.press(command, 'Enter');
  return self;
}

const endings = {
  q: (term) => term.press('q'),
  'Ctrl-C': (term) => term.press('C-c'),
  SIGTERM: (term) => process.kill(term.viewer(), 'SIGTERM'),
  'a crash': (term) => process.kill(term.viewer(), 'SIGABRT'),
};
for (const [name, end] of Object.entries(endings)) {
  test(`${name} restores the terminal and leaves no child`, async (t) => {
    // bash would put the modes back itself after a signal, and hide a fault; sh -c does not.
    const term = terminal(t, `sh -c 'trap : INT; $L a.js; exec sleep 600'`);
    await term.sees(/step 0\/[1-9]/);
    const [viewer] = children(term.viewer());
    const [program] = children(viewer);
    end({ ...term, viewer: () => viewer });
    await waitFor('both to end', () => !isAlive(viewer) && !isAlive(program));
    await term.restored();
  });
}

test('a note written in the viewer outlives mending the script and recording again', async (t) => {
  const script = 'setTimeout(function greet() { console.log("helo"); }, 9);';
  const term = terminal(t, '$L a.js', { 'a.js': script });
  await term.sees(/step 0\/[1-9]\d* /);
  term.press('Down', 'Down', 'a', 'Here it runs', 'C-d', 's', 'Enter');
  await term.sees(/Saved a\.loop/);
  fs.writeFileSync(
    path.join(term.folder, 'a.js'),
    `console.log(1);\n${script.replace('helo', 'hello')}`,
  );
  term.press('q');
  await term.restored();
  term.press(
    '$L record a.js --notes a.loop -o b.loop; $L record a.js -o b.loop; $L b.loop',
    'Enter',
  );
  await term.sees(/step 0\/[1-9]\d* /);
  term.press(']');
  await term.sees(/greet +:2[^]*Here it runs/);
});

test('closing the terminal leaves nothing running', async (t) => {
  const term = terminal(t, '$L a.js');
  await term.sees(/step 0\/[1-9]/);
  const viewer = term.viewer();
  const [program] = children(viewer);
  term.tmux('kill-server');
  await waitFor('both to end', () => !isAlive(viewer) && !isAlive(program));
});

test('Ctrl-Z gives the terminal back, and fg carries on', async (t) => {
  const term = terminal(t, '$L a.js');
  await term.sees(/step 0\/[1-9]/);
  term.press('Right');
  await term.sees(/step 1\//);
  term.press('C-z');
  await term.sees(/Stopped/);
  await term.restored();
  term.press('fg', 'Enter');
  await term.sees(/step 1\//);
  term.press('Right');
  await term.sees(/step 2\//);
});

test('Ctrl-Z suspends a program that spins, too', async (t) => {
  const term = terminal(t, '$L a.js', { 'a.js': 'while (true) {}' });
  await term.sees(/step 0\/[1-9]/);
  const [program] = children(term.viewer());
  term.press('C-z');
  await waitFor('the program to stop', () => stateOf(program) === 'T');
  await term.sees(/Stopped/);
  term.press('fg', 'Enter');
  await waitFor('the program to go on', () => stateOf(program) === 'R');
});

test('keys work after the script came from a pipe', async (t) => {
  const term = terminal(t, `echo 'console.log(6 * 7)' | $L -`);
  await term.sees(/step 0\/[1-9]/);
  term.press('End');
  await term.sees(/finished +step[^]*│ +42 /);
});

test('a click selects, as the terminal reports it', async (t) => {
  const term = terminal(t, '$L a.js');
  await term.sees(/step 0\/[1-9]/);
  const sgr = /\[</.test(execFileSync('tput', ['-T', term.ask('#{default-terminal}'), 'kmous']));
  term.press('-l', sgr ? '\x1b[<0;70;15M' : '\x1b[M f/');
  await term.sees(/▶ Console/);
});

test('a resize is drawn at once, and a small window says so', async (t) => {
  const term = terminal(t, '$L a.js');
  await term.sees(/Phase ring/);
  term.tmux('resize-window', '-x', '50', '-y', '12');
  await term.sees(/It is 50×12, and needs/);
  term.tmux('resize-window', '-x', '120', '-y', '36');
  await term.sees(/Timeline/);
});

test('NO_COLOR leaves only colour out, and an ASCII locale gets ASCII', async (t) => {
  const term = terminal(t, 'NO_COLOR=1 LC_ALL=C $L a.js', { 'a.js': 'console.log("日本")' });
  await term.sees(/step 0\/[1-9]/);
  term.press('Right', 'Right');
  await term.sees(/prints "\?{4}"/);
  assert.match(term.screen(), /^[ -~\n]+$/);
  const attributes = term.screen('-e');
  assert.match(attributes, /[[;]7m/);
  assert.doesNotMatch(attributes, /[[;](3[0-8]|9\d)[;m]/);
});

for (const [locale, shown] of [
  ['LANG=ja_XX.UTF-8 $L', /╭─ コールスタック ─+╮/],
  ['LANG=C $L --lang ja', /╭─ コールスタック ─+╮/],
  ['LANG=fr_XX.ISO-8859-1 $L', /\.- Microtaches -/],
  ['LANG=ja_XX.eucJP $L', /\.- Call stack -/],
]) {
  test(`no locale has to be installed for ${locale}`, async (t) => {
    await terminal(t, `LANGUAGE= LC_ALL= LC_CTYPE= LC_MESSAGES= ${locale} a.js`).sees(shown);
  });
}

test('no escape sequence or emoji of the script disturbs the terminal', async (t) => {
  const script = '// \x1b]2;source\x07\nconsole.log("\\x1b]2;output\\x07\\x1b[2J\\n👩‍💻 ⚠️")';
  const term = terminal(t, '$L a.js', { 'a.js': script });
  await term.sees(/step 0\/[1-9]/);
  term.press('End');
  await term.sees(/␛\]2;source␇[^]*␛\]2;output␇␛\[2J[^]*👩💻 ⚠ +│[^]*exited with code 0/);
  assert.doesNotMatch(term.ask('#{pane_title}'), /source|output/);
});

test('a paused viewer never wakes up', async (t) => {
  const term = terminal(t, '$L a.js');
  await term.sees(/step 0\/[1-9]/);
  const status = `/proc/${term.viewer()}/status`;
  const switches = () =>
    fs
      .readFileSync(status, 'utf8')
      .match(/ctxt_switches.*/g)
      .join();
  for (let tries = 0, before; before !== switches(); tries++) {
    assert.ok(tries < 30, 'it keeps waking up');
    before = switches();
    await sleep(1200);
  }
});

for (const script of ['while (true) {}', 'function f() { f(); }\nfor (;;) try { f(); } catch {}']) {
  test(`keys are heard during ${JSON.stringify(script)}`, async (t) => {
    const term = terminal(t, '$L a.js', { 'a.js': script });
    await term.sees(/step 0\/[1-9]/);
    term.press('End', '?');
    await term.sees(/Help/);
    term.press('q', 'q');
    await term.restored();
  });
}

test('a killed program leaves its trace, and the viewer says what happened', async (t) => {
  const term = terminal(t, '$L a.js');
  await term.sees(/step 0\/[1-9]/);
  process.kill(children(term.viewer())[0], 'SIGKILL');
  term.press('End');
  await term.sees(/beat[^]*killed by SIGKILL/);
});

test('a missing file is one line', async (t) => {
  const term = terminal(t, '$L absent.js; echo "status $?"');
  await term.sees(/\n(\$ )?loopscope: [^\n]*absent\.js[^\n]*\nstatus 2\n/);
});

test('--json prints the trace, though there is a terminal', async (t) => {
  const term = terminal(t, '$L --json -e 1; echo "status $?"');
  await term.sees(/"finish"[^]*status 0/);
});

test('e mends a syntax error in the editor and runs again', async (t) => {
  const term = terminal(t, `EDITOR='sed -i s/@/7/' $L 'a b.js'`, {
    'a b.js': 'console.log(6 * @)',
  });
  await term.sees(/does not load[^]*a b\.js:1:17/);
  term.press('e');
  await term.sees(/6 \* 7/);
  term.press('End');
  await term.sees(/│ +42 /);
});

test('e opens the editor at the line on show', async (t) => {
  const term = terminal(t, 'chmod +x vim; EDITOR=./vim $L a.js', {
    'a.js': '\n\nconsole.log("no line")',
    vim: '#!/bin/sh\necho "console.log(\'given $1\')" > "$2"',
  });
  await term.sees(/step 0\/[1-9]/);
  term.press('Right', 'Right', 'e');
  await term.sees(/given \+3/);
});

test('End and Home work where $TERM knows neither', async (t) => {
  const term = terminal(t, 'TERM=vt100 $L -e 1');
  await term.sees(/step 0\/[1-9]/);
  term.press('End');
  await term.sees(/finished +step/);
  term.press('Home');
  await term.sees(/step 0\//);
});

test('--watch runs again when an editor replaces the file', async (t) => {
  const term = terminal(t, '$L --watch a.js', { 'a.js': 'console.log(1)' });
  await term.sees(/step 0\/[1-9]/);
  term.press('End');
  await term.sees(/finished +step/);
  fs.writeFileSync(path.join(term.folder, 'new'), 'console.log(6 * 7)');
  fs.renameSync(path.join(term.folder, 'new'), path.join(term.folder, 'a.js'));
  await term.sees(/│ +42 /);
});

test('an edit under --watch leaves the run before it to compare with', async (t) => {
  const term = terminal(t, `EDITOR='sed -i s/old/new/' $L --watch a.js`, {
    'a.js': 'console.log("old")',
  });
  await term.sees(/step 0\/\d+ /);
  term.press('e');
  await term.sees(/log\("new"\)[^]*The file has changed/);
  term.press('d', 'previous', 'Enter');
  await term.sees(/\| new +\| old/);
});

test('a recording offers no key that needs the script', async (t) => {
  const term = terminal(t, '$L record -e 1 -o a.loop; $L a.loop');
  await term.sees(/step 0\/\d+ [^]*Tab panel {2}(?!e edit)/);
  term.press('x');
  await term.sees(/A recording cannot be explored/);
});

test('s saves a recording, and asks before replacing one', async (t) => {
  const term = terminal(t, '$L a.js', { 'a.js': 'console.log("kept")' });
  await term.sees(/step 0\/\d+ /);
  term.press('s', 'Enter');
  await term.sees(/Saved a\.loop/);
  assert.equal(outputOf(traceEvents([path.join(term.folder, 'a.loop')])), 'kept\n');
  term.press('s', 'Enter');
  await term.sees(/That file exists/);
});

test('a pasted snippet that does not parse is still there to mend', async (t) => {
  const term = terminal(t, '$L');
  await term.sees(/loopscope/);
  term.tmux('set-buffer', 'quit(\n6 * )', ';', 'paste-buffer', '-p');
  await term.sees(/quit\([^]*6 \* \)/);
  term.press('C-r');
  await term.sees(/quit\([^]*SyntaxError/);
});

/** Pastes bytes, as a terminal does. */
function paste(term, bytes) {
  const file = path.join(term.folder, 'pasted');
  fs.writeFileSync(file, bytes);
  term.tmux('load-buffer', file, ';', 'paste-buffer', '-p');
}

test('a pasted page is clicked twice, both responses arrive, and a recording keeps that', async (t) => {
  const term = terminal(t, '$L');
  await term.sees(/Pick a program/);
  const script = "go.onclick = () => fetch('/a').then(() => console.log('reply', ++n))";
  paste(term, `<button id=go>Go</button>\n<script>let n = 0;\n${script}\n</script>`);
  await term.sees(/<\/script>/);
  term.press('C-r');
  await term.sees(/step 0\/[1-9]\d* /);
  term.press('End');
  await term.sees(/still listens for click/);
  term.press('I', 'Enter', 'Enter', 'Left');
  await term.sees(/paused/);
  term.press('Escape');
  await term.sees(/space play/);
  term.press('End');
  await term.sees(/reply 2/);
  term.press('Up', 'Up', 'Up', 'Up');
  await term.sees(/GET \/a \(1st\) moves[^]*/);
  term.press('s', 'C-u', 'kept.loop', 'Enter');
  await term.sees(/Saved/);
  const events = traceEvents([path.join(term.folder, 'kept.loop')]);
  const order = events.filter(
    ({ event, kind }) => event === 'input' || kind === 'reply' || kind === 'promise',
  );
  assert.match(
    order.map(({ event, kind }) => kind ?? event).join(),
    /^(input,reply,input|input,input,reply),reply,promise,promise$/,
  );
});

for (const locale of ['C', 'xx_XX.UTF-8', 'C.UTF-8']) {
  test(`all of a paste arrives with LC_ALL=${locale}`, async (t) => {
    // Latin-1, a character that is broken off, a stray byte and a control, and no whole last line.
    const script = Buffer.concat([
      Buffer.from('console.log(1);\n// a — b\nconsole.log("日😀'),
      Buffer.from('\xe9 \xe2\x80"+"\xff\x07");\nconsole.log(2); // \xe2', 'latin1'),
    ]);
    const term = terminal(t, `LC_ALL=${locale} $L`, { 'a.js': script });
    await term.sees(/Pick a program/);
    paste(term, script);
    await term.sees(/log\(2\)/);
    term.press('C-r');
    await term.sees(/step 0\/[1-9]\d* /);
    term.press('a');
    paste(term, 'a — b');
    term.press('C-d', 's', 'C-u');
    paste(term, 'é—.loop');
    term.press('Enter');
    await term.sees(/Saved/);
    const saved = path.join(term.folder, 'é—.loop');
    const expected = execFileSync(process.execPath, ['a.js'], {
      cwd: term.folder,
      encoding: 'utf8',
    });
    assert.equal(outputOf(traceEvents([saved])), expected);
    assert.match(fs.readFileSync(saved, 'utf8'), /"a (—|\\u2014) b/);
  });
}

test('direct colour gives the hues that 256 colours do', async (t) => {
  const description = `direct|a terminal like xterm-direct,
    RGB, colors#0x1000000, pairs#0x10000,
    setaf=\\E[%?%p1%{8}%<%t3%p1%d%e38;2;%p1%{65536}%/%d;%p1%{256}%/%{255}%&%d;%p1%{255}%&%d%;m,
    use=xterm-256color,\n`;
  const command = 'tic -x -o . direct.ti; TERMINFO=. TERM=direct $L a.js';
  const term = terminal(t, command, { 'a.js': ENDLESS, 'direct.ti': description });
  await term.sees(/step 0\/[1-9]/);
  // What xterm has for 33, the accent; 65, a string; and 242, a border.
  for (const rgb of ['0;135;255', '95;135;95', '108;108;108']) {
    assert.ok(term.screen('-e').includes(`38;2;${rgb}m`), rgb);
  }
});

test('the selected program plays beside the list, and Enter opens it at its start', async (t) => {
  const term = terminal(t, '$L');
  await term.sees(/Pick a program[^]*Call stack[^]*console\.log prints/);
  term.press('Down');
  await term.sees(/Call stack[^]*zero-delay timer/);
  term.press('Enter');
  await term.sees(/A timer of zero.*paused +step 0\/[1-9]/);
});

test('a folder of lessons is listed, with no warnings, and remembered once finished', async (t) => {
  const lesson = (title) => `1;\n/* loopscope\ntitle: ${title}\n@ lost\nx\n@ finish\nThe end.\n*/`;
  const files = { 'week/a.js': lesson('First'), 'week/b.js': lesson('Second') };
  const term = terminal(t, '$L week; $L week/', files);
  await term.sees(/▶ +1 First/);
  term.press('Enter');
  await term.sees(/First.*step 0\/[1-9]\d* /);
  assert.doesNotMatch(term.screen(), /mending/);
  term.press(']');
  await term.sees(/The end\./);
  term.press('q', 'Home', 'q');
  await term.sees(/1 First +✓[^]*▶ +2 Second/);
});

test('what the editor made of a snippet is kept, even if it does not parse', async (t) => {
  const term = terminal(t, `EDITOR='sed -i s/6/@/' $L`);
  await term.sees(/Pick a program/);
  term.tmux('set-buffer', 'console.log(6)', ';', 'paste-buffer', '-p');
  await term.sees(/log\(6\)/);
  term.press('C-r');
  await term.sees(/step 0\/[1-9]/);
  term.press('e');
  await term.sees(/Your own code[^]*log\(@\)[^]*SyntaxError/);
});

test('what an editor saved before it failed is not deleted', async (t) => {
  const files = { edit: 'echo "// mine" >> "$1"; exit 1' };
  const term = terminal(t, `TMPDIR=. EDITOR='sh edit' $L -e 1`, files);
  await term.sees(/step 0\/[1-9]/);
  term.press('e');
  await term.sees(/editor failed[^]*loopscope-\w+\.js/);
  const [name] = /loopscope-\w+\.js/.exec(term.screen());
  assert.equal(fs.readFileSync(path.join(term.folder, name), 'utf8'), '1// mine\n');
});

test('saving refuses a file that is no recording', async (t) => {
  const term = terminal(t, '$L a.js', { 'a.js': '1', 'a.loop': 'mine' });
  await term.sees(/step 0\/[1-9]/);
  term.press('s', 'Enter');
  await term.sees(/a\.loop is not a recording/);
});

test('after an example has been watched to its end, the list offers the next', async (t) => {
  const term = terminal(t, '$L');
  await term.sees(/▶ Top to bottom/);
  term.press('Enter', 'End');
  await term.sees(/exited with code 0/);
  term.press('q');
  await term.sees(/▶ A timer of zero/);
});

test('the viewer follows a live Node program, and quitting stops it', async (t) => {
  const server = `${ENDLESS} process.on('SIGTERM', () => {
    require('fs').writeFileSync('stopped', ''); process.exit(); });`;
  if (parseInt(process.versions.node) < 20) return t.skip('--node needs Node 20');
  const term = terminal(t, '$L --node a.js', { 'a.js': server });
  await term.sees(/step 0\/[1-9]/);
  term.press('End');
  await term.sees(/following[^]*beat[^]*beat[^]*beat/);
  term.press('q');
  await waitFor('a clean stop', () => fs.existsSync(path.join(term.folder, 'stopped')));
});

test('a part that a recording lacks is an error', async (t) => {
  const seats = path.join(__dirname, '..', 'recordings', 'v2-seats.loop');
  const term = terminal(t, `$L '${seats}' --only /eve; echo "status $?"`);
  await term.sees(/no process, test or request is called '\/eve'[^]*status 2/);
});
