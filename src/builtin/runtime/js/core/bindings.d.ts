// The bindings of the runtime's core, and what boot.js needs from C besides native.d.ts.

/** A place in the user's code. `file` is the id of a Source. */
export interface Site {
  file: number;
  line: number;
  column: number;
}

export type Callback = (...args: any[]) => unknown;
export type ErrorReason = 'throw' | 'rejection' | 'syntax' | 'unsupported';

export type HostName = 'builtin' | 'browser' | 'node';

/** Something that this host lacks. */
export interface Lack {
  /** Unset for code that does not parse, which may just have a slip in it. */
  what?: string;
  /** The host that has it, if any is known to. */
  host?: HostName;
  /** That is Node, but the browser model has it too, and the script may be meant for a page. */
  isShared?: boolean;
  /** The file that the host has to be able to parse, or the name of a script that is in none. */
  unparsed?: string;
}

/** hosts.c */
export interface Hosts {
  reportLack(host: HostName | '', lack: Lack, site: Site | undefined, caught: boolean): void;
  /** Whether loopscope would start the script again there, if it ended now. */
  movesTo(host: HostName): boolean;
  /** Whether the script is known not to run there. */
  hasFailed(host: HostName): boolean;
  /** The viewer's key for another host, or '' on the command line. */
  key(): string;
  /** What a suggested command begins with. */
  calledAs(): string;
  /** Whether all that this run is for is to show if the script uses a page. */
  isRehearsal(): boolean;
  /** For each variable that the user's code found undefined, the first error. Only in full detail. */
  unboundErrors(): Error[] | undefined;
}

/** tasks.c. `api` is what the trace says made the task. */
export interface Tasks {
  queueTick(api: string, callback: Function, args?: unknown[]): void;
  queueJob(api: string, callback: Function): void;
  /**
   * A microtask that goes to the back of the queue, if others are waiting, up to `rounds` times.
   */
  queueModuleJob(api: string, callback: () => void, rounds: number): void;
  /** The next drain begins with the microtasks. */
  microtasksFirst(): void;
  /** Runs `callback` now, as a task of its own. What it throws is uncaught. */
  runHook(api: string, callback: () => void): void;
  /** Runs the microtasks now, and reports the rejections that they leave. */
  checkpoint(): void;
  /** Acts as if a task had just thrown: these are the arguments for main.js's uncaught(). */
  raise(args: [error: unknown, site: Site | undefined, fromPromise: boolean]): void;
  /** Writes an error event, and unless it was `caught` prints the text on stderr. */
  reportError(
    text: string,
    reason: ErrorReason,
    site: Site | undefined,
    caught: boolean,
    inLoader?: boolean,
  ): void;
  /** Says that the next error is the rejection of `promise`. */
  reportUnhandled(promise: Promise<unknown>): void;
  /** Where in the user's code an Error was made. */
  errorSite(error: unknown): Site | undefined;
  enterExit(): void;
  /** Ends the run at once, past any catch or finally. */
  exit(code: number): never;
}

/** timers.c. In Node's model, `self._destroyed` becomes true once `self._task` is over. */
export interface Timers {
  setTimer(
    callback: Function,
    self: unknown,
    args: unknown[] | undefined,
    delay: number,
    repeats: boolean,
    api: string,
  ): number;
  setImmediate(callback: Function, self: unknown, args: unknown[] | undefined, api: string): number;
  currentTask(): number;
  /** A signal is aborted, which this task had stopped listening to. */
  missAbort(task: number): void;
  /** False if the timer is over. */
  refresh(task: number): boolean;
  setRef(task: number, ref: boolean): void;
  cancel(task: number): void;
}

/** process.c */
export interface Process {
  args(): string[];
  /** Each as NAME=value. */
  environment(): string[];
  cwd(): string;
  chdir(path: string): { errno: number; code: string; reason: string } | undefined;
  identity(): {
    pid: number;
    ppid: number;
    execPath: string;
    system: string;
    machine: string;
    uv: string;
  };
  /** Bytes in memory, and microseconds of processor time. */
  usage(): { rss: number; user: number; system: number };
  timeOrigin(): number;
}

export interface File {
  path: string;
  /** As the user would write it. */
  name: string;
  text: string;
  /** If it is not UTF-8: the text before the first bad byte, and that byte. */
  goodText?: string;
  badByte?: number;
}

export type Form = 'script' | 'commonjs' | 'module';
export type ModuleRecord = { readonly opaque: unique symbol };

/** sources.c */
export interface Sources {
  /** `given` is the path as it was on the command line; `typed` is that, absolute and not looked up. */
  readMain(): File & { given: string; typed: string; inFile: boolean; isPage: boolean };
  read(path: string): File;
  /** The real path of a regular file. */
  find(path: string): string | undefined;
  /** Puts a file's text in the trace, and gives its id. */
  announce(name: string, text: string): number;
  /** The columns that a line of text fills on a terminal. */
  width(text: string): number;
  /** An `id` of 0 is for code that is not the user's. */
  compile(form: Form, name: string, text: string, id: number): Function | ModuleRecord;
}

/** The engine's part in ES modules. It knows each by the name that it was compiled with. */
export interface Modules {
  setHooks(hooks: {
    resolve(specifier: string, importer: string): ModuleRecord;
    fillMeta(meta: object, module: string): void;
    import(specifier: string, importer: string | undefined): Promise<unknown>;
  }): void;
  link(record: ModuleRecord): void;
  evaluate(record: ModuleRecord): Promise<void>;
  namespace(record: ModuleRecord): Record<string, unknown>;
}
