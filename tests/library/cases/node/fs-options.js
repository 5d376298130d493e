// Each call is made in its three forms on a fresh tree. What is printed is its outcome and how it
// changed the tree, once where the forms agree.
const fs = require('fs');
const os = require('os');

const home = fs.mkdtempSync(`${os.tmpdir()}/fs-options-`);
let trees = 0;

function plant() {
  fs.mkdirSync(`${home}/${++trees}/dir/sub`, { recursive: true });
  process.chdir(`${home}/${trees}`);
  for (const name of ['file', 'other', 'dir/kept']) fs.writeFileSync(name, name);
  for (const [link, target] of [['to-dir', 'dir'], ['to-file', 'file'], ['dangling', 'none']]) {
    fs.symlinkSync(target, link);
  }
}

function survey(folder = '.') {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return [`${path}/`, ...survey(path)];
    return entry.isFile() ? `${path}=${JSON.stringify(fs.readFileSync(path, 'latin1'))}` : path;
  });
}

function show(value) {
  if (Array.isArray(value)) return `[${value.map(show).join(' ')}]`;
  if (value instanceof fs.Dirent) return `${value.parentPath}:${value.name}`;
  if (value instanceof fs.Stats) return 'Stats';
  if (value instanceof Uint8Array) return `<${Buffer.from(value).toString('hex')}>`;
  return String(value?.bytesRead ?? value?.bytesWritten ?? value).replace(process.cwd(), '$PWD');
}

const FD = Symbol('a descriptor of file');
const HANDLE_METHODS = { ftruncate: 'truncate' };
const FORMS = {
  sync: (name, args) => fs[`${name}Sync`](...args),
  callback: (name, args) =>
    new Promise((resolve, reject) => fs[name](...args, (error, value) => (error ? reject(error) : resolve(value)))),
  promise: (name, args, handle) =>
    handle ? handle[HANDLE_METHODS[name] ?? name](...args.slice(1)) : fs.promises[name](...args),
};

/** `later` in the arguments is a signal that is aborted just after the call. */
async function attempt(make, forms = Object.keys(FORMS)) {
  const outcomes = new Map();
  for (const form of forms) {
    plant();
    const before = survey();
    const controller = new AbortController();
    const [name, ...args] = make(controller.signal);
    const handle = args[0] === FD ? await fs.promises.open('file', 'r+') : undefined;
    if (handle) args[0] = handle.fd;
    let outcome;
    try {
      const pending = FORMS[form](name, args, handle);
      controller.abort();
      outcome = show(await pending);
    } catch (error) {
      outcome = error.code ?? error.message;
    }
    if (name === 'read') outcome += ` ${show(args[1]?.buffer instanceof Buffer ? args[1].buffer : args[1])}`;
    await handle?.close();
    const after = survey();
    for (const each of before) if (!after.includes(each)) outcome += ` -${each.slice(2)}`;
    for (const each of after) if (!before.includes(each)) outcome += ` +${each.slice(2)}`;
    outcomes.set(outcome, [...(outcomes.get(outcome) ?? []), form]);
  }
  console.log(`${make}`.replace(/^.*?=> /, ''));
  for (const [outcome, its] of outcomes) console.log(`  ${outcomes.size > 1 ? `${its}: ` : ''}${outcome}`);
}

const recursive = { recursive: true };
const bytes = () => Buffer.from('ABCD');
const ASYNC = ['callback', 'promise'];

const CALLS = [
  () => ['rmdir', 'file', recursive],
  () => ['rmdir', 'to-file', recursive],
  () => ['rmdir', 'to-dir', recursive],
  () => ['rmdir', 'dangling', recursive],
  () => ['rmdir', 'dir', recursive],
  () => ['rmdir', 'none', { recursive: true, force: true }],
  () => ['rmdir', 'dir', { recursive: 'no' }],
  () => ['rmdir', 'dir/sub', null],
  () => ['rmdir', 'dir'],
  () => ['rm', 'dir', { recursive: 'false' }],
  () => ['rm', 'dir', Object.create(recursive)],
  () => ['rm', 'dir', { recursive: true, force: 1 }],
  () => ['rm', 'dir', { recursive: true, maxRetries: -1 }],
  () => ['rm', 'dir', { recursive: true, retryDelay: '1' }],
  () => ['rm', 'dir', { recursive: true, maxRetries: 3, retryDelay: 1 }],
  () => ['rm', 'dir', { force: true }],
  () => ['rm', 'dir/', recursive],
  () => ['rm', 'file', { recursive: undefined }],
  () => ['rm', 'file', true],
  () => ['rm', 'file/', recursive],
  () => ['rm', 'to-dir', recursive],
  () => ['rm', 'to-dir/'],
  () => ['rm', 'dangling'],
  () => ['rm', '', { recursive: true, force: true }],
  () => ['rm', 'file\0.bak'],
  () => ['unlink', 'file', {}],
  () => ['unlink', 'to-dir/'],
  () => ['unlink', ['file']],
  () => ['unlink', Buffer.from('file\0')],
  () => ['unlink', new URL(`file://${process.cwd()}/dir%2Fkept`)],
  () => ['unlink', { href: 'x', protocol: 'file:', hostname: 'elsewhere', pathname: `${process.cwd()}/file` }],
  () => ['unlink', { href: 'x', protocol: 'file:', hostname: '', path: 'x', pathname: `${process.cwd()}/file` }],
  () => ['unlink', new URL(`file://${process.cwd()}/file`)],
  () => ['rename', 'file', 'other', { overwrite: false }],
  () => ['rename', 'file', 'dir'],
  () => ['rename', 'file', undefined],
  () => ['copyFile', 'file', 'other', fs.constants.COPYFILE_EXCL],
  () => ['copyFile', 'file', 'other', fs.constants.UV_FS_COPYFILE_EXCL],
  () => ['copyFile', 'file', 'other', 1.5],
  () => ['copyFile', 'file', 'other', 8],
  () => ['copyFile', 'file', 'other', { overwrite: false }],
  () => ['copyFile', 'file', 'to-file'],
  () => ['copyFile', 'none', 'other'],
  () => ['copyFile', 'dir', 'other'],
  () => ['link', 'file', 'other'],
  () => ['symlink', 'file', 'new', 'junction'],
  () => ['symlink', 'file', 'new', 'soft'],
  () => ['truncate', 'file', null],
  () => ['truncate', 'file', '2'],
  () => ['truncate', 'file', -1],
  () => ['truncate', 'file', 2],
  () => ['truncate', 'none'],
  () => ['ftruncate', FD, 1.5],
  () => ['writeFile', 'file', 'x', { flag: 'wx' }],
  () => ['writeFile', 'file', 'x', { flag: 'r+' }],
  () => ['writeFile', 'file', 'x', { flag: 'bad' }],
  () => ['writeFile', 'file', 'x', { flag: 0 }],
  () => ['writeFile', 'file', 'x', { flush: true }],
  () => ['writeFile', 'file', 'x', { flush: 1 }],
  () => ['writeFile', 'file', 'x', { mode: 'rw' }],
  () => ['writeFile', 'file', 'x', { encoding: 'bad' }],
  () => ['writeFile', 'file', 'x', { encoding: 'buffer' }],
  () => ['writeFile', 'file', 'x', { signal: {} }],
  () => ['writeFile', 'file', 'x', { signal: null }],
  () => ['writeFile', 'file', 'x', { signal: AbortSignal.abort() }],
  () => ['writeFile', 'file', 'x', 5],
  () => ['writeFile', 'file', 5],
  () => ['writeFile', 'file', new ArrayBuffer(1)],
  () => ['writeFile', 'file', '6162', 'hex'],
  () => ['writeFile', 1.5, 'x'],
  () => ['writeFile', FD, 'x', { flag: 'bad', flush: true }],
  (later) => ['writeFile', 'file', 'x', { signal: later }],
  (later) => ['writeFile', 'file', '', { signal: later }],
  (later) => ['writeFile', FD, 'x', { signal: later }],
  (later) => ['appendFile', 'file', 'x', { signal: later }],
  () => ['appendFile', 'file', 'x', { flag: '' }],
  () => ['appendFile', 'file', 'x', { flag: 'ax' }],
  (later) => ['readFile', 'file', { signal: later }],
  () => ['readFile', 'file', { signal: AbortSignal.abort() }],
  () => ['readFile', 'file', { flag: '' }],
  () => ['readFile', 'new', { flag: 'a+', encoding: 'hex' }],
  () => ['write', FD, bytes(), 1, 2, 1],
  () => ['write', FD, bytes(), 1, 2, 1n],
  () => ['write', FD, bytes(), 1, '2', '1'],
  () => ['write', FD, bytes(), 1, 2, 1.5],
  () => ['write', FD, bytes(), 1, 2, -2],
  () => ['write', FD, bytes(), null, 2, 1],
  () => ['write', FD, bytes(), { length: 1, position: 3 }],
  () => ['write', FD, bytes(), 5],
  () => ['write', FD, bytes(), 1, 4],
  () => ['write', FD, 'x', 2],
  () => ['write', FD, 'x', '2'],
  () => ['write', FD, 'x', 2, 'bad'],
  () => ['write', FD, '616', 0, 'hex'],
  () => ['write', FD, '61', 1, 'hex'],
  () => ['read', FD, bytes(), 1, 2, 1n],
  () => ['read', FD, bytes(), 1, 2, '1'],
  () => ['read', FD, bytes(), 1, null, 0],
  () => ['read', FD, bytes(), null, 2, 1],
  () => ['read', FD, bytes(), 1, 4, 0],
  () => ['read', FD, bytes(), { offset: 1, position: 2 }],
  () => ['read', FD, { buffer: bytes(), length: 1 }],
  () => ['read', FD, Buffer.alloc(0), 0, 1, 0],
  () => ['mkdir', 'a/b', { recursive: 1 }],
  () => ['mkdir', 'a/b', recursive],
  () => ['mkdir', 'dir/a/b/', recursive],
  () => ['mkdir', 'dir', recursive],
  () => ['mkdir', 'file', recursive],
  () => ['mkdir', 'a', true],
  () => ['mkdir', 'a', { mode: 'x' }],
  () => ['mkdtemp', 5],
  () => ['readdir', '.', recursive],
  () => ['readdir', '.', { recursive: true, withFileTypes: true }],
  () => ['readdir', 'dir', { recursive: 1 }],
  () => ['readdir', 'dir', 'hex'],
  () => ['readdir', 'dir', 'buffer'],
  () => ['readlink', 'to-dir', 'buffer'],
  () => ['realpath', 'to-dir/sub'],
  () => ['realpath', 'none/../file'],
  () => ['stat', 'none', { throwIfNoEntry: false }],
  () => ['stat', 'file/below', { throwIfNoEntry: false }],
  () => ['stat', 'file', { signal: AbortSignal.abort(), bigint: false }],
  (later) => ['stat', 'file', { signal: later }],
  () => ['lstat', 'none', { throwIfNoEntry: false }],
  () => ['access', 'file', 8],
  () => ['access', 'file', 'r'],
  () => ['chmod', 'file', -1],
  () => ['chmod', 'file', undefined],
  () => ['utimes', 'file', NaN, 0],
  () => ['utimes', 'file', '1', -1],
  () => ['open', 'file', 'w', 'x'],
  () => ['open', 'file', 'wr'],
];

async function main() {
  process.noDeprecation = true;
  for (const make of CALLS) await attempt(make);
  // The synchronous form empties these folders in Node, and is refused here.
  await attempt(() => ['rm', 'dir/.', recursive], ASYNC);
  await attempt(() => ['rm', 'to-dir/', recursive], ASYNC);
  await attempt(() => ['rmdir', 'to-dir/', recursive], ASYNC);

  const handle = await fs.promises.open('file', 'r+');
  await fs.promises.writeFile(handle.fd, 'x').catch(({ code }) => console.log('a number:', code));
  await fs.promises.writeFile(handle, 'x');
  await handle.close();
  await fs.promises.writeFile(handle, 'y').catch(() => console.log('closed: refused'));
  console.log(fs.readFileSync('file', 'utf8'));

  await fs.promises.writeFile('file', 'whole', { signal: new AbortController().signal });
  fs.writeFileSync(Buffer.from('dir/sub/é'), '');
  console.log(fs.readdirSync('dir/sub', 'latin1'));
  fs.utimesSync('file', -1, -1);
  console.log(fs.readFileSync('file', 'utf8'), fs.statSync('file').mtimeMs > 0);

  process.chdir(os.tmpdir());
  fs.rmSync(home, { recursive: true });
}
main();
