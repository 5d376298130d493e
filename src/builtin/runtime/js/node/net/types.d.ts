/** `status` is 0, or one of libuv's negative codes. So is what starting a request returns. */
type Done<Value = undefined> = (status: number, value: Value) => void;

type Listener = (...args: any[]) => void;

/** As much of EventEmitter as servers and sockets use. */
export class Emitter {
  constructor(options?: { captureRejections?: boolean });
  on(event: string | symbol, listener: Listener): this;
  once(event: string | symbol, listener: Listener): this;
  off(event: string | symbol, listener: Listener): this;
  emit(event: string, ...args: unknown[]): boolean;
  listenerCount(event: string): number;
}

export interface Endpoint {
  address: string;
  family: string;
  port: number;
}

/** See runtime/net.c. A stream's number must not be used once it is closed. */
export interface NetNative {
  open(unixPath: boolean): number;
  close(stream: number, done?: Done): void;
  /** With no port, `address` is a path. */
  listen(
    stream: number,
    done: Done<number>,
    address: string,
    port: number | undefined,
    backlog: number,
  ): number;
  connect(stream: number, done: Done, address: string, port: number | undefined): number;
  startReading(stream: number, done: Done<Uint8Array>): number;
  stopReading(stream: number): void;
  /** How many bytes were taken, or an error. */
  tryWrite(stream: number, bytes: Uint8Array): number;
  write(stream: number, done: Done, bytes: Uint8Array): number;
  shutdown(stream: number, done: Done): number;
  setRef(stream: number, ref: boolean): void;
  setNoDelay(stream: number, enable: boolean): void;
  setKeepAlive(stream: number, enable: boolean, seconds: number): void;
  endpoint(stream: number, remote: boolean): Endpoint | undefined;
  ipVersion(text: string): number;
  lookup(host: string, done: Done<string>): void;
}
