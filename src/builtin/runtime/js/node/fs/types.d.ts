/** One file operation. C reads the fields that FsCall has (see loop/fs.h). */
export interface Call {
  operation: string;
  path?: string;
  dest?: string;
  fd?: number;
  flags?: number;
  mode?: number;
  position?: number;
  length?: number;
  atime?: number;
  mtime?: number;
  bytes?: Uint8Array;
  /** Makes the value that the script gets. */
  finish?: (outcome: Outcome) => unknown;
  /** Returns a value in place of the error, or throws. */
  recover?: (error: Error & { code: string; errno: number }) => unknown;
  /** The buffer or string that read and write hand back with their count. */
  subject?: unknown;
  /** Only the synchronous form pays it no heed. */
  signal?: { aborted: boolean; reason: unknown };
}

/** Which of Node's functions a row stands for. 'handle' is a method of FileHandle. */
export type Form = 'sync' | 'callback' | 'promise' | 'handle';

/** Checks a function's arguments, and says what to do. */
export type Row = (...args: any[]) => Call;

export interface Outcome {
  /** Negative for an error, and then `syscall` is the only other field. */
  result: number;
  syscall: string;
  bytes: Uint8Array;
  entries: { name: Uint8Array; type: number }[];
  stat: Record<string, number>;
}

/** See runtime/fs.c. */
export interface FsNative {
  run(call: Call): Outcome;
  /**
   * The task is named after `callback`, the user's own, but it is `done` that is called.
   * `abort` is read between trips, when no JavaScript may run: it must be plain data.
   */
  request(
    call: Call,
    api: string,
    callback: unknown,
    done: (outcome: Outcome) => void,
    abort?: { aborted: boolean },
  ): void;
  describeError(errno: number): { code: string; text: string };
  openFlags(): Record<string, number>;
}
