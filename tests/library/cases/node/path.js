// Each function of path, on ordinary and awkward paths.
const path = require('node:path');
const paths = ['', '.', '..', '/', '//', '/a', 'a/', '/a/b.txt', 'a//b/', '../../a', '/../a', 'a/./../..', '.rc', 'a.b.c', 'a.', '/a/.x.y/', './'];
for (const each of paths) {
  console.log(JSON.stringify([each, path.normalize(each), path.dirname(each), path.basename(each, '.txt'), path.extname(each), path.parse(each)]));
  console.log(JSON.stringify([path.join('x', each), path.join(each, ''), path.resolve('/r/s', each), path.relative('/a/c', `/${each}`), path.format(path.parse(each))]));
}
console.log(path.resolve() === process.cwd(), path.format({ name: 'a', ext: 'b' }), require('path/posix') === path);
try { path.join('a', 1); } catch (error) { console.log(error.code, error.message); }
const os = require('os');
console.log(os.tmpdir().startsWith('/'), os.type(), os.availableParallelism() > 0, JSON.stringify(os.EOL));
