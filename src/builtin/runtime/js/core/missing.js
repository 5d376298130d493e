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
  map readableAborted readableBuffer readableDidRead reduce setDefaultEncoding setTypeOfService some
  take wrap writableBuffer`;
const SOCKET_CALLS = 'push resetAndDestroy toArray unpipe unshift';

/**
 * By owner: the members that read as undefined, so that a feature test takes its other branch.
 * `@name` is keyed by that Symbol. What is newly found to be missing belongs here.
 * @type {Record<string, string>}
 */
const ABSENT = {
  assert: 'Assert CallTracker',
  buffer: 'resolveObjectURL SlowBuffer',
  Buffer: 'copyBytesFrom',
  buf: withEndings('readUint writeUint', ['BE', 'LE']),
  document: `adoptNode close createElementNS createEvent createRange createTreeWalker
    elementFromPoint execCommand getElementsByName getSelection hasFocus importNode open
    startViewTransition`,
  element: `add animate attachShadow checkValidity checkVisibility close compareDocumentPosition
    decode deleteCell deleteRow getAnimations getClientRects getContext getRootNode hasAttributes
    hidePopover insertAdjacentElement insertAdjacentText insertCell insertRow isEqualNode isSameNode
    load normalize pause play reportValidity requestFullscreen scroll scrollBy scrollTo select
    setAttributeNS setCustomValidity setPointerCapture setSelectionRange show showModal showPopover
    stepDown stepUp submit toBlob toDataURL`,
  event: 'initEvent',
  events: 'init kMaxEventTargetListeners kMaxEventTargetListenersWarned',
  'events.on()': '@asyncDispose',
  filehandle: `@asyncDispose addListener emit eventNames getAsyncId getMaxListeners listenerCount
    listeners off on once prependListener prependOnceListener rawListeners removeAllListeners
    removeListener setMaxListeners`,
  fs: 'FileReadStream FileWriteStream',
  module: `constants enableCompileCache findPackageJSON findSourceMap flushCompileCache
    getCompileCacheDir getSourceMapsSupport globalPaths runMain setSourceMapsSupport SourceMap
    stripTypeScriptTypes syncBuiltinESMExports wrap wrapper`,
  os: 'constants',
  path: 'matchesGlob win32',
  perf_hooks: `constants Performance PerformanceEntry PerformanceMark PerformanceMeasure
    PerformanceObserverEntryList PerformanceResourceTiming`,
  performance: `addEventListener clearResourceTimings dispatchEvent markResourceTiming nodeTiming
    onresourcetimingbufferfull removeEventListener setResourceTimingBufferSize`,
  process: `allowedNodeEnvironmentFlags availableMemory config constrainedMemory debugPort execve
    features finalization getgroups initgroups moduleLoadList openStdin report setegid seteuid
    setgid setgroups setSourceMapsEnabled setuid threadCpuUsage`,
  server: '@asyncDispose',
  socket: STREAM,
  stdio: `${STREAM} ${SOCKET_CALLS} @asyncIterator address allowHalfOpen bufferSize bytesRead
    bytesWritten connect connecting destroy destroySoon isPaused pause pending pipe read readable
    readableEncoding readableEnded readableFlowing readableHighWaterMark readableLength
    readableObjectMode readyState ref resume server setEncoding setKeepAlive setNoDelay setTimeout
    unref writableHighWaterMark`,
  url: `domainToASCII domainToUnicode fileURLToPathBuffer resolveObject Url URLPattern
    urlToHttpOptions`,
  URL: 'canParse createObjectURL parse revokeObjectURL',
  'URL.prototype': 'searchParams',
  util: `convertProcessSignalToExitCode debug MIMEParams setTraceSigInt toUSVString
    transferableAbortController transferableAbortSignal`,
  'util.types': 'isCryptoKey isExternal isFloat16Array isKeyObject',
};

/**
 * By owner: the functions and classes that refuse only when called, since scripts promisify, bind
 * or extend them without ever calling them. `name=` refuses as soon as it is read.
 * @type {Record<string, string>}
 */
const STAND_INS = {
  buffer: 'Blob File isAscii isUtf8 transcode',
  buf: `${withEndings('readInt readUInt writeInt writeUInt', ['BE', 'LE'])} swap16 swap32 swap64`,
  events: 'EventEmitterAsyncResource',
  filehandle: 'chown createReadStream createWriteStream readableWebStream readLines readv writev',
  fs: `${withEndings(`${FS_CALLS} fchown readv writev`, ['', 'Sync'])} createReadStream
    createWriteStream Dir mkdtempDisposableSync openAsBlob ReadStream unwatchFile Utf8Stream watch
    watchFile WriteStream`,
  'fs.promises': `${FS_CALLS} mkdtempDisposable watch`,
  module: 'Module register registerHooks',
  net: `BlockList SocketAddress
    ${withEndings('getDefaultAutoSelectFamily setDefaultAutoSelectFamily', ['', 'AttemptTimeout'])}`,
  os: 'cpus getPriority loadavg networkInterfaces setPriority userInfo',
  perf_hooks:
    'createHistogram eventLoopUtilization monitorEventLoopDelay PerformanceObserver timerify',
  performance: 'eventLoopUtilization timerify',
  process: `_getActiveHandles _getActiveRequests _rawDebug _tickCallback abort binding dlopen
    getActiveResourcesInfo getegid geteuid getgid getuid kill loadEnvFile resourceUsage umask
    stdin=`,
  socket: SOCKET_CALLS,
  stdio: 'clearLine cork cursorTo end moveCursor uncork',
  url: 'format parse resolve URLSearchParams',
  util: `debuglog diff getCallSites getSystemErrorMap getSystemErrorMessage getSystemErrorName MIMEType
    parseArgs parseEnv`,
  window: `BroadcastChannel confirm EventSource FileReader Image IntersectionObserver prompt
    ResizeObserver WebSocket Worker`,
  navigator: 'clipboard= mediaDevices= permissions= sendBeacon serviceWorker=',
  response: 'blob body= formData',
  xhr: 'responseXML= upload=',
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

module.exports = { ABSENT, OPTIONS, STAND_INS };
