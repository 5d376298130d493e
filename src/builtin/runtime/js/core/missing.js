// What Node 24 has and this runtime lacks, for unsupported.js to refuse by name.
// tests/library/missing.test.js holds the members against those of Node.
'use strict';

/** @param {string} names @param {string[]} endings */
const withEndings = (names, endings) =>
  names
    .split(/\s+/)
    .flatMap((name) => endings.map((ending) => name + ending))
    .join(' ');

const FS_CALLS = 'chown cp glob lchmod lchown lutimes opendir statfs';
const STREAM = `@asyncDispose compose drop every filter find flatMap forEach getTypeOfService iterator
  map push readableAborted= readableBuffer= readableDidRead= reduce resetAndDestroy
  setDefaultEncoding setTypeOfService some take toArray unpipe unshift wrap writableBuffer=`;

/**
 * By owner. A `name` is a function and a `Name` a class, `@name` is keyed by that Symbol, `name.` is
 * an object that fails when it is looked into, and `name=` fails as soon as it is read.
 */
const MEMBERS = {
  assert: 'Assert CallTracker',
  buffer: 'Blob File isAscii isUtf8 resolveObjectURL SlowBuffer transcode',
  Buffer: 'copyBytesFrom',
  buf: `${withEndings('readInt readUInt readUint writeInt writeUInt writeUint', ['BE', 'LE'])}
    swap16 swap32 swap64`,
  event: 'initEvent',
  events: `EventEmitterAsyncResource init kMaxEventTargetListeners=
    kMaxEventTargetListenersWarned=`,
  'events.on()': '@asyncDispose',
  filehandle: `@asyncDispose addListener chown createReadStream createWriteStream emit eventNames
    getAsyncId getMaxListeners listenerCount listeners off on once prependListener
    prependOnceListener rawListeners readableWebStream readLines readv removeAllListeners
    removeListener setMaxListeners writev`,
  fs: `${withEndings(`${FS_CALLS} fchown readv writev`, ['', 'Sync'])} createReadStream
    createWriteStream Dir FileReadStream FileWriteStream mkdtempDisposableSync openAsBlob ReadStream
    unwatchFile Utf8Stream watch watchFile WriteStream`,
  'fs.promises': `${FS_CALLS} mkdtempDisposable watch`,
  module: `constants. enableCompileCache findPackageJSON findSourceMap flushCompileCache
    getCompileCacheDir getSourceMapsSupport globalPaths. Module register registerHooks runMain
    setSourceMapsSupport SourceMap stripTypeScriptTypes syncBuiltinESMExports wrap wrapper.`,
  net: `BlockList SocketAddress
    ${withEndings('getDefaultAutoSelectFamily setDefaultAutoSelectFamily', ['', 'AttemptTimeout'])}`,
  os: 'constants. cpus getPriority loadavg networkInterfaces setPriority userInfo',
  path: 'matchesGlob win32.',
  perf_hooks: `constants. createHistogram eventLoopUtilization monitorEventLoopDelay Performance
    PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver
    PerformanceObserverEntryList PerformanceResourceTiming timerify`,
  performance: `addEventListener clearResourceTimings dispatchEvent eventLoopUtilization
    markResourceTiming nodeTiming. onresourcetimingbufferfull= removeEventListener
    setResourceTimingBufferSize timerify`,
  process: `_getActiveHandles _getActiveRequests _rawDebug _tickCallback abort
    allowedNodeEnvironmentFlags. availableMemory binding config. constrainedMemory debugPort= dlopen
    execve features. finalization. getActiveResourcesInfo getegid geteuid getgid getgroups getuid
    initgroups kill loadEnvFile moduleLoadList. openStdin report. resourceUsage setegid
    seteuid setgid setgroups setSourceMapsEnabled setuid stdin= threadCpuUsage umask`,
  server: '@asyncDispose',
  socket: STREAM,
  stdio: `${STREAM} @asyncIterator address allowHalfOpen= bufferSize= bytesRead= bytesWritten=
    clearLine connect connecting= cork cursorTo destroy destroySoon end isPaused moveCursor pause
    pending= pipe read readable= readableEncoding= readableEnded= readableFlowing=
    readableHighWaterMark= readableLength= readableObjectMode= readyState= ref resume server=
    setEncoding setKeepAlive setNoDelay setTimeout uncork unref writableHighWaterMark=`,
  url: `domainToASCII domainToUnicode fileURLToPathBuffer format parse resolve resolveObject Url
    URLPattern URLSearchParams urlToHttpOptions`,
  URL: 'canParse createObjectURL parse revokeObjectURL',
  'URL.prototype': 'searchParams.',
  util: `convertProcessSignalToExitCode debug debuglog diff getCallSites getSystemErrorMap
    getSystemErrorMessage getSystemErrorName MIMEParams MIMEType parseArgs parseEnv setTraceSigInt
    toUSVString transferableAbortController transferableAbortSignal`,
  'util.types': 'isCryptoKey isExternal isFloat16Array isKeyObject',
  window: `BroadcastChannel confirm fetch FileReader Image IntersectionObserver prompt ResizeObserver
    WebSocket Worker XMLHttpRequest`,
};

/**
 * By function: the options that it does not honour, each with the values that ask for nothing.
 * Null and undefined never do.
 * @satisfies {Record<string, Record<string, unknown[]>>}
 */
const OPTIONS = {
  'assert.AssertionError': { diff: ['simple'] },
  'fs.stat': { bigint: [false] },
  'net.Server': { blockList: [] },
  'net.Socket': {
    ...{ blockList: [], fd: [], handle: [], onread: [], typeOfService: [0] },
    // Those of stream.Duplex.
    ...{ construct: [], destroy: [], final: [], read: [], write: [], writev: [] },
    ...{ objectMode: [false], readableObjectMode: [false], writableObjectMode: [false] },
    ...{ defaultEncoding: ['utf8', 'utf-8'], readable: [true], writable: [true] },
  },
  'require.resolve': { paths: [] },
  'server.listen': { _handle: [], fd: [], handle: [] },
  'server.listen on a path': { readableAll: [false], writableAll: [false] },
  'server.listen on a port': { ipv6Only: [false], reusePort: [false] },
  'socket.connect to a name': { family: [0, 4, 'IPv4'], hints: [0], lookup: [] },
  'socket.connect to a port': { localAddress: [''], localPort: [0] },
  url: { windows: [false] },
  'util.deprecate': { modifyPrototype: [true] },
  'util.isDeepStrictEqual': { skipPrototype: [false] },
};

module.exports = { MEMBERS, OPTIONS };
