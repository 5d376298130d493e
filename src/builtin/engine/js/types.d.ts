// The parts of SpiderMonkey's Debugger API that are used here, and what watch.cpp provides.

/** A value of the watched script: a primitive, an object's mirror, or a note that there is none. */
export type Value =
  undefined | null | boolean | number | bigint | string | symbol | Mirror | Absent;

export interface Absent {
  optimizedOut?: true;
  uninitialized?: true;
  missingArguments?: true;
}

/** A Debugger.Object. Reading one runs none of the script's code, unless it mirrors a proxy. */
export interface Mirror {
  class: string;
  proto: Mirror | null;
  callable: boolean;
  isClassConstructor?: boolean;
  parameterNames?: (string | undefined)[];
  script?: Script | null;
  isProxy: boolean;
  proxyTarget?: Mirror | null;
  isError: boolean;
  /** The engine's own name for the message of an error that it made. */
  errorMessageName?: string;
  isPromise: boolean;
  promiseID: number;
  promiseState: 'pending' | 'fulfilled' | 'rejected';
  promiseValue: Value;
  promiseReason: Value;
  /** An await is given as its frame. */
  getPromiseReactions(): (Frame | { resolve?: Mirror })[];
  getOwnPropertyDescriptor(key: string | symbol): Descriptor | undefined;
  getOwnPrivateProperties(): symbol[];
  makeDebuggeeValue(value: unknown): Value;
  unsafeDereference(): object;
}

export interface Descriptor {
  value?: Value;
  get?: Mirror;
  enumerable: boolean;
}

export interface Environment {
  type: 'declarative' | 'object' | 'with';
  parent: Environment | null;
  object: Mirror;
  names(): string[];
  /** Ours: what names() gave, for a large scope. */
  listed?: string[];
  getVariable(name: string): Value;
}

export interface Position {
  lineNumber: number;
  columnNumber: number;
}

export interface Point extends Position {
  offset: number;
}

export interface Script {
  url: string;
  startLine: number;
  startColumn: number;
  source: { introductionType?: string; text: string };
  sourceLength: number;
  mainOffset: number;
  isAsyncFunction: boolean;
  isGeneratorFunction: boolean;
  isModule: boolean;
  getPossibleBreakpoints(): (Point & { isStepStart: boolean })[];
  /** Each offset at which the position changes. */
  getAllColumnOffsets(): Point[];
  isInCatchScope(offset: number): boolean;
  getOffsetMetadata(offset: number): Position;
  setBreakpoint(offset: number, handler: { hit(frame: Frame): void }): void;
  /** Ours. Null for a script that is not the user's. */
  facts?: ScriptFacts | null;
}

export interface ScriptFacts {
  script: Script;
  file: number;
  name: number;
  start: Position;
  /** 0 for a function with no name, whose arguments are not shown. */
  parameterCount: number;
  usesThis: boolean;
  isAsync: boolean;
  isGenerator: boolean;
  /** A loop may call it for its next value. */
  iterates: boolean;
  /** The places where it has been suspended or has made such a call, by offset. */
  pauses: Map<number, Position>;
  /** The attachment for which its breakpoints were set. */
  attachment: number;
  /** For a script too long for breakpoints: the hook of each of its frames, and its positions. */
  onStep?: Frame['onStep'];
  places?: Point[];
}

export type Completion = { return?: Value; throw?: Value; await?: true; yield?: true } | null;

export interface Frame {
  script: Script;
  offset: number;
  older: Frame | null;
  /** Ours: the variables last reported since this frame was pushed. */
  picture?: string;
  /** Ours: the line of the statement that began last. */
  line?: number;
  callee: Mirror | null;
  arguments: ArrayLike<Value>;
  this: Value;
  environment: Environment;
  asyncPromise?: Mirror | null;
  onStep?: (this: Frame) => void;
  onPop?: (this: Frame, completion: Completion) => void;
  /** Ours, on a call that can be suspended. */
  call?: SuspendableCall;
}

export interface SuspendableCall {
  id: number;
  facts: ScriptFacts;
  at: Position;
  arguments?: string;
  /** The id of the promise that it will settle, once it has awaited. */
  promise?: number;
}

export interface PromiseHooks {
  onNewPromise?: (promise: Mirror) => void;
  onPromiseSettled?: (promise: Mirror) => void;
}

export interface Debugger extends PromiseHooks {
  allowUnobservedAsmJS: boolean;
  allowUnobservedWasm: boolean;
  onEnterFrame?: (frame: Frame) => void;
  onExceptionUnwind?: (frame: Frame, error: Value) => { return: Value } | undefined;
  uncaughtExceptionHook?: (error: unknown) => void;
  addDebuggee(global: object): Mirror;
  removeAllDebuggees(): void;
}

/** The functions that return a boolean say whether to go on watching. */
export interface Host {
  Debugger: new () => Debugger;
  debuggee: object;
  commonJsName: string;
  firstColumn: number;
  /** 0 for a file that is not the user's. */
  fileId(url: string): number;
  intern(name: string): number;
  step(file: number, line: number, column: number): boolean;
  push(
    file: number,
    line: number,
    column: number,
    id: number,
    name: number,
    resumed: boolean,
    shownArguments?: string,
  ): boolean;
  pop(threw: boolean): void;
  suspend(
    file: number,
    line: number,
    column: number,
    id: number,
    awaits: boolean,
    promise?: number,
  ): void;
  /** The id that suspend() was last given along with `promise`, or 0. */
  awaitingFrame(promise: number): number;
  /** Where the call that will settle `promise` is suspended. */
  locateAwait(file: number, line: number, column: number, promise: number): void;
  forget(promise: number): void;
  reject(promise: object, reason: unknown): void;
  busy(begins: boolean): void;
  giveUp(): boolean;
  unseen(calls: number): boolean;
  variables(json: string): void;
}
