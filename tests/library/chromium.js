// Runs scripts in real Chromium, over its DevTools pipe, and clicks with its own mouse.
'use strict';

const { spawn } = require('node:child_process');
const { EventEmitter, once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');

/** A page never ends, so its script counts as over once it has been silent this long. */
const QUIET_MS = 700;
const FLAGS = [
  '--headless',
  '--remote-debugging-pipe',
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND',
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

  /** What `source` logs, placed after the markup `page`. It may log only primitives. */
  async run({ source, page, clicks }) {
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

    const file = path.join(this.#profile, 'case.html');
    fs.writeFileSync(
      file,
      `<!doctype html><meta charset="utf-8"><body>${page}<script>${source}</script>`,
    );
    await send('Runtime.enable');
    await send('Page.enable');
    const loaded = once(this.#messages, 'Page.loadEventFired');
    await send('Page.navigate', { url: `file://${file}` });
    await loaded;
    await settle();
    for (const id of clicks) {
      const expression = `document.querySelector('#${id}, .${id}').getBoundingClientRect().toJSON()`;
      const { x, y } = (await send('Runtime.evaluate', { expression, returnByValue: true })).result
        .value;
      for (const type of ['mousePressed', 'mouseReleased']) {
        await send('Input.dispatchMouseEvent', {
          type,
          x: x + 3,
          y: y + 3,
          button: 'left',
          clickCount: 1,
        });
        await settle();
      }
    }
    this.#messages.removeAllListeners('Runtime.consoleAPICalled');
    await this.#send('Target.closeTarget', { targetId });
    return output;
  }

  async close() {
    await Promise.all([once(this.#child, 'exit'), this.#send('Browser.close')]);
    fs.rmSync(this.#profile, { recursive: true, maxRetries: 5 });
  }
}

module.exports = { Chromium };
