// A .js file is a module if its syntax says so. What it imports runs in order, CommonJS included.
import './lib/hops.mjs';
import whole, { two } from './lib/named.cjs';
import { readFileSync } from 'node:fs';
import { createRequire } from 'module';
import { fileURLToPath } from 'node:url';
console.log(whole, two, createRequire(import.meta.url)('./lib/named.cjs') === whole);
console.log(fileURLToPath(import.meta.url) === import.meta.filename, typeof require);
console.log(readFileSync(new URL('./lib/../lib/data.json', import.meta.url), 'utf8').trim());
await import('./nowhere.js').catch(({ code }) => console.log(code));
