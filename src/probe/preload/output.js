// Traces what the process writes to its standard output and error. It watches Node's bindings,
// where each write passes once, whichever function or stream it came from.
'use strict';

const { isMainThread } = require('node:worker_threads');
const { addon } = require('./addon.js');
const { calls } = require('./calls.js');
const { apply, binding, watch, wrap } = require('./wrap.js');

/** A child of `node --test` also sends its results down stdout, in V8's binary format. */
const sendsResults = process.env.NODE_TEST_CONTEXT === 'child-v8';
const V8_FORMAT_MARK = 0xff;

const DEVICES = new Map([
  ['/dev/stdout', 1],
  ['/dev/stderr', 2],
  ['/dev/fd/1', 1],
  ['/dev/fd/2', 2],
  ['/proc/self/fd/1', 1],
  ['/proc/self/fd/2', 2],
]);

/** @type {Map<unknown, number>} the stream of each descriptor that was opened on one of those */
const opened = new Map();
/** @type {(Buffer | undefined)[]} by stream, what was traced at a call and then not written */
const unwritten = [];

/** @param {unknown} fd */
const streamOf = (fd) => (fd === 1 || fd === 2 ? fd : opened.get(fd));
/** @param {unknown} path */
const streamAt = (path) => DEVICES.get(String(path));

/** @type {(data: string | ArrayBufferView, encoding?: any) => Buffer} */
function toBytes(data, encoding) {
  if (typeof data !== 'string') return Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  return Buffer.from(data, Buffer.isEncoding(encoding) ? encoding : 'utf8');
}

/** @param {ArrayBufferView[]} views */
const joinViews = (views) => Buffer.concat(views.map((view) => toBytes(view)));

/** @type {(stream: number, bytes: Buffer, later?: boolean) => void} */
function trace(stream, bytes, later = false) {
  if (sendsResults && bytes[0] === V8_FORMAT_MARK) return;
  // A writer that a full pipe cut short tries the rest again.
  const rest = unwritten[stream];
  if (rest) {
    const count = Math.min(rest.length, bytes.length);
    const isRetry = rest.compare(bytes, 0, count, 0, count) === 0;
    unwritten[stream] = isRetry && count < rest.length ? rest.subarray(count) : undefined;
    if (isRetry) bytes = bytes.subarray(count);
  }
  addon.output(stream, bytes, later);
}

/**
 * Calls `listener` with the result of a request that has a callback, just before that gets it.
 * @type {(request: object, listener: (result: any) => void) => void}
 */
function onComplete(request, listener) {
  wrap(request, 'oncomplete', (original, self, args) => {
    listener(args[0] ? undefined : args[1]);
    return apply(original, self, args);
  });
}

/** @type {[method: string, requestAt: number, bytesOf: (...args: any[]) => Buffer][]} */
const FILE_WRITES = [
  ['writeBuffer', 5, (_fd, view, from, count) => toBytes(view).subarray(from).subarray(0, count)],
  ['writeString', 4, (_fd, text, _position, encoding) => toBytes(text, encoding)],
  ['writeBuffers', 3, (_fd, views) => joinViews(views)],
];

/** @param {object} files the binding */
function watchFileWrites(files) {
  for (const [method, requestAt, bytesOf] of FILE_WRITES) {
    watch(files, method, (_self, args, count) => {
      const stream = streamOf(args[0]);
      if (!stream) return;
      const bytes = bytesOf(...args);
      const request = args[requestAt];
      if (request === undefined) {
        if (count > 0) trace(stream, bytes.subarray(0, count));
        return;
      }
      const owed = unwritten[stream]?.subarray(bytes.length);
      trace(stream, bytes, true);
      if (typeof request !== 'object') return;
      onComplete(request, (written = 0) => {
        if (written === bytes.length) return;
        unwritten[stream] = Buffer.concat([bytes.subarray(written), ...(owed ? [owed] : [])]);
      });
    });
  }
  watch(files, 'writeFileUtf8', (_self, [file, text]) => {
    const stream = typeof file === 'number' ? streamOf(file) : streamAt(file);
    if (stream) trace(stream, toBytes(text));
  });
}

/**
 * Newer releases open, write and close a file in one job. fs.writeFile() holds its constructor out
 * of reach, so there the data is taken from that call.
 * @param {any} files the binding
 */
function watchWholeFiles(files) {
  const { WriteFileJob } = files;
  if (!WriteFileJob) return;
  /** @type {WeakMap<object, ArrayBufferView>} */
  const contents = new WeakMap();
  files.WriteFileJob = new Proxy(WriteFileJob, {
    construct(Job, args) {
      const job = new Job(...args);
      contents.set(job, args[3]);
      return job;
    },
  });
  watch(WriteFileJob.prototype, 'run', (job, [path]) => {
    const stream = streamAt(path);
    if (!stream) return;
    const [, data, options] = contents.has(job) ? [path, contents.get(job)] : (calls.asked ?? []);
    if (data) trace(stream, toBytes(data, options?.encoding ?? options), true);
  });
}

/** @param {object} files the binding */
function watchOpening(files) {
  /** @type {(self: unknown, args: any[], result: any) => void} */
  function noteOpen(_self, [path, , , request], result) {
    const stream = streamAt(path);
    if (!stream && opened.size === 0) return;
    // A number that comes back for another file has been closed in the meantime.
    /** @param {number | undefined} fd */
    const note = (fd) => (stream ? opened.set(fd, stream) : opened.delete(fd));
    const leaveToNode = () => {};
    if (request === undefined) note(result);
    else if (typeof request === 'object') onComplete(request, note);
    else result.then((/** @type {{fd: number}} */ { fd }) => note(fd), leaveToNode);
  }
  watch(files, 'open', noteOpen);
  watch(files, 'openFileHandle', noteOpen);
}

/** @type {(chunks: any[], allBuffers: boolean) => Buffer} each has its encoding after it, or none */
function joinChunks(chunks, allBuffers) {
  if (allBuffers) return joinViews(chunks);
  return joinViews(chunks.flatMap((chunk, at) => (at % 2 ? [] : [toBytes(chunk, chunks[at + 1])])));
}

/** @type {Record<string, (data: any, allBuffers: boolean) => Buffer>} */
const HANDLE_WRITES = {
  writeBuffer: (view) => toBytes(view),
  writeUtf8String: (text) => toBytes(text),
  writeLatin1String: (text) => toBytes(text, 'latin1'),
  writeAsciiString: (text) => toBytes(text, 'latin1'),
  writeUcs2String: (text) => toBytes(text, 'utf16le'),
  writev: joinChunks,
};

/** @type {WeakMap<object, number>} libuv opens a terminal anew, so its handle has another number */
const handleStreams = new WeakMap();

/** @param {object} prototype that of pipes or of terminals */
function watchHandleWrites(prototype) {
  for (const [method, bytesOf] of Object.entries(HANDLE_WRITES)) {
    watch(prototype, method, (handle, [, data, allBuffers], error) => {
      const stream = handleStreams.get(handle) ?? streamOf(handle.fd);
      if (stream && !error) trace(stream, bytesOf(data, allBuffers));
    });
  }
}

/**
 * A worker's streams end in no binding: they post to the main thread, one batch at a time.
 * @type {(stream: object, number: number) => void}
 */
function watchWorkerStream(stream, number) {
  if (Object.hasOwn(stream, 'write')) return;
  watch(stream, 'write', (_self, [data, encoding]) => trace(number, toBytes(data, encoding)));
}

/**
 * Node makes the two streams on first use, which takes long enough to reorder timers. So they are
 * not made early.
 * @param {<T>(action: () => T) => T} withoutTracing their handles keep nothing waiting
 */
function watchOutput(withoutTracing) {
  ['stdout', 'stderr'].forEach((name, index) => {
    const descriptor = Object.getOwnPropertyDescriptor(process, name);
    const get = () => {
      const stream = withoutTracing(() => descriptor?.get?.call(process));
      if (!isMainThread) watchWorkerStream(stream, index + 1);
      else if (stream?._handle) handleStreams.set(stream._handle, index + 1);
      return stream;
    };
    if (descriptor?.get) Object.defineProperty(process, name, { ...descriptor, get });
  });
  watchFileWrites(binding('fs'));
  watchWholeFiles(binding('fs'));
  watchOpening(binding('fs'));
  watchHandleWrites(binding('pipe_wrap').Pipe.prototype);
  watchHandleWrites(binding('tty_wrap').TTY.prototype);
}

module.exports = { watchOutput };
