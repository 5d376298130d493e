// Runs scripts in real Chromium, over its DevTools pipe, and clicks with its own mouse.
'use strict';

const { spawn } = require('node:child_process');
const { EventEmitter, once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { serve } = require('./site');

/** A page never ends, so its script counts as over once it has been silent this long. */
const QUIET_MS = 1200;
const BETWEEN_INPUTS_MS = 100;
const GREENWICH = { latitude: 51.4779, longitude: -0.0015, accuracy: 10 };
const KEYS = { '\n': ['Enter', '\r', 13], '\b': ['Backspace', undefined, 8] };
const FLAGS = [
  '--headless',
  '--remote-debugging-pipe',
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
];

class Chromium {
  #profile = fs.mkdtempSync(path.join(os.tmpdir(), 'loopscope-chromium-'));
  #child = spawn('chromium', [...FLAGS, `--user-data-dir=${this.#profile}`], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  });
  #messages = new EventEmitter();
  #lastId = 0;

  constructor() {
    let partial = '';
    this.#child.stdio[4].setEncoding('utf8').on('data', (chunk) => {
      const texts = (partial + chunk).split('\0');
      partial = texts.pop();
      for (const message of texts.map((text) => JSON.parse(text))) {
        this.#messages.emit(message.id ?? message.method, message);
      }
    });
  }

  async #send(method, params, sessionId) {
    const id = ++this.#lastId;
    this.#child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const [{ result, error }] = await once(this.#messages, id);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  /** What the page at `url` logs as `use` acts on it. It may log only primitives. */
  async #visit(url, use) {
    const { targetId } = await this.#send('Target.createTarget', { url: 'about:blank' });
    const { sessionId } = await this.#send('Target.attachToTarget', { targetId, flatten: true });
    const send = (method, params) => this.#send(method, params, sessionId);
    let output = '';
    this.#messages.on('Runtime.consoleAPICalled', ({ params }) => {
      if (params.type === 'log')
        output += `${params.args.map(({ value }) => `${value}`).join(' ')}\n`;
    });
    const settle = async () => {
      for (let seen; seen !== output; await sleep(QUIET_MS)) seen = output;
    };
    const evaluate = async (expression) =>
      (await send('Runtime.evaluate', { expression, returnByValue: true })).result.value;
    const click = async (id, afterEach) => {
      const { x, y } = await evaluate(
        `document.querySelector('#${id}, .${id}').getBoundingClientRect().toJSON()`,
      );
      for (const type of ['mousePressed', 'mouseReleased']) {
        await send('Input.dispatchMouseEvent', {
          type,
          x: x + 3,
          y: y + 3,
          button: 'left',
          clickCount: 1,
        });
        await afterEach?.();
      }
    };
    const press = async (id, character) => {
      const [key, text, windowsVirtualKeyCode] = KEYS[character] ?? [
        character,
        character,
        character.toUpperCase().charCodeAt(0),
      ];
      await evaluate(`document.getElementById('${id}').focus()`);
      await send('Input.dispatchKeyEvent', { type: 'keyDown', key, text, windowsVirtualKeyCode });
      await send('Input.dispatchKeyEvent', { type: 'keyUp', key, windowsVirtualKeyCode });
    };

    await send('Runtime.enable');
    await send('Page.enable');
    await send('Emulation.setGeolocationOverride', GREENWICH);
    const loaded = once(this.#messages, 'Page.loadEventFired');
    await send('Page.navigate', { url });
    await loaded;
    await use({ click, press, settle });
    await settle();
    this.#messages.removeAllListeners('Runtime.consoleAPICalled');
    await this.#send('Target.closeTarget', { targetId });
    return output;
  }

  /** What `source` logs, placed after the markup `page`. */
  run({ source, page, clicks }) {
    const file = path.join(this.#profile, 'case.html');
    fs.writeFileSync(
      file,
      `<!doctype html><meta charset="utf-8"><body>${page}<script>${source}</script>`,
    );
    return this.#visit(`file://${file}`, async ({ click, settle }) => {
      await settle();
      for (const id of clicks) await click(id, settle);
    });
  }

  /** What a case of cases/pages logs, served on loopback and used at the model's pace. */
  async open(each) {
    const site = await serve(each);
    await this.#send('Browser.grantPermissions', { permissions: ['geolocation'] });
    const output = await this.#visit(site.url, async ({ click, press }) => {
      for (const [id, text] of each.inputs.map((input) => input.split('='))) {
        const characters = text?.replaceAll('\\n', '\n').replaceAll('\\b', '\b');
        for (const character of characters ?? [undefined]) {
          await sleep(BETWEEN_INPUTS_MS);
          await (character ? press(id, character) : click(id));
        }
      }
    });
    site.close();
    return output;
  }

  async close() {
    await Promise.all([once(this.#child, 'exit'), this.#send('Browser.close')]);
    fs.rmSync(this.#profile, { recursive: true, maxRetries: 5 });
  }
}

module.exports = { Chromium };
