// What the C side gives the embedded JavaScript: `require('./native')` has no file behind it.
//
// Every other file here is shaped like a CommonJS module, and is compiled when first required.
// node/NAME.js is what scripts get from `require('NAME')`, provided that Node has such a module.

/** The functions of the C Binding called `name` (see binding.h). Cast the result to a type. */
export function binding(name: string): unknown;

/**
 * Wraps `body` so that a call from the user's code shows as one frame called `name`, such as
 * 'console.log'. Nothing else of the runtime's shows. The wrapper passes on `this`, and is no
 * constructor. Its own name is the part of `name` after the last dot.
 */
export function api<F extends Function>(name: string, body: F): F;

/** Defines a writable property whose value is made when it is first read. */
export function lazy(
  object: object,
  key: PropertyKey,
  make: () => unknown,
  enumerable?: boolean,
): void;

/** The getters behind those of such properties that have not been read yet. */
export const lazyGetters: WeakSet<Function>;

/** Writes to stdout (1) or stderr (2). */
export function write(fd: number, data: string | Uint8Array): number;

/** Reads the clock: milliseconds since the script began, with a fraction. */
export function now(): number;
/** The same for the runtime's own use, which the trace does not count as the program's reading. */
export function stamp(): number;

/** Whether this is the browser model. */
export const browser: boolean;

/** Tells the trace that the next promise is that of Promise.try(), or else of withResolvers(). */
export function noteMaker(isTry: boolean): void;

/** Undefined for anything but a promise. */
export function promiseDetails(
  value: unknown,
): { state: 'pending' | 'fulfilled' | 'rejected'; value: unknown; handled: boolean } | undefined;

/** Undefined for anything but a proxy. Both are null once it is revoked. */
export function proxyDetails(
  value: unknown,
): { target: object | null; handler: object | null } | undefined;

/** The engine's class of an object, whatever its prototype says: 'Map', 'Error', 'Proxy'… */
export function classOf(value: object): string;
/** Takes a buffer's bytes from it for good. */
export function detach(buffer: ArrayBuffer): void;

/** From and to UTF-8. What is malformed becomes U+FFFD. */
export function encodeUtf8(text: string): Uint8Array;
export function decodeUtf8(bytes: Uint8Array): string;

/** Whether Math.random must be random(), which a schedule pins and a trace reports. */
export const drawsRandom: boolean;
export function random(): number;

export const modules: import('./bindings').Modules;

/** Whether there is a file such as 'node/fs.js' here. */
export function hasEmbedded(file: string): boolean;
/** Runs such a file, with its `exports`, `require` and `module`. */
export function runEmbedded(file: string, args: unknown[]): void;
/** What such a file exports. */
export function loadEmbedded(file: string): any;
