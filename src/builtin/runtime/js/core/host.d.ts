// What the lower layers need from those above them: `require('./host')` has no file behind it.
// main.js and the index.js of the model in use fill it in, before the script is compiled.

interface Host {
  /** Writes for the console to stdout (1) or stderr (2). */
  print(fd: number, text: string): void;
  /** process.emitWarning, in Node's model. */
  warn(warning: string | Error, type?: string, code?: string): void;
  /** Reports what a listener of an EventTarget threw. */
  listenerFailed(error: unknown): void;
  /** What runs after each listener of an event that the host itself fires. */
  afterListener?: () => void;
  /** In the browser model: told of each listener that is added or removed. */
  noteListener?: (
    target: object,
    type: string,
    listener: { callback: unknown; handler?: unknown; isRemoved?: boolean },
  ) => void;
  /** What a script gets for one of Node's modules, such as 'fs/promises', if the model has it. */
  loadBuiltin?: (name: string) => any;
  /** What `require` gives for the ES module at `path`. */
  requireModule(path: string): unknown;

  // What the lower layers leave here for the end of the run.

  /** The first of Node's modules that the script loaded, which no page could have. */
  nodeModule?: string;
  /** The last error for something missing. */
  lastLack?: Error;
  /** The name of the main module, while its top-level await has not settled. */
  unsettledModule?: string;
  /** Whether the next uncaught error stands for that module's rejected promise. */
  throwsForPromise?: boolean;
}

declare const host: Host;
export = host;
