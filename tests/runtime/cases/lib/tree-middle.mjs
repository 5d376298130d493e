import { named } from './passes-on.cjs';
console.log(named, globalThis.hops);
