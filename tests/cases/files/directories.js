// Making, listing, moving and removing, step by step.
const fs = require('fs/promises');
const { existsSync } = require('fs');
const os = require('os');
const path = require('path');
async function main() {
  const root = await fs.mkdtemp(path.join(os.tmpdir(), 'loop-case-'));
  const at = (name) => path.join(root, name);
  console.log(path.relative(root, await fs.mkdir(at('a/b/c'), { recursive: true })));
  console.log(await fs.mkdir(at('a/b/'), { recursive: true }));
  await fs.writeFile(at('a/one.txt'), 'één');
  await fs.appendFile(at('a/one.txt'), Buffer.from(' more'));
  await fs.copyFile(at('a/one.txt'), at('a/b/two.txt'));
  await fs.symlink('a/one.txt', at('link'));
  await fs.rename(at('a/b/two.txt'), at('a/b/c/two.txt'));
  await fs.truncate(at('a/b/c/two.txt'), 3);
  await fs.chmod(at('a/one.txt'), 0o600);
  await fs.utimes(at('a/one.txt'), 1, new Date(86400000));
  console.log((await fs.readdir(root, { recursive: true })).sort());
  for (const entry of await fs.readdir(root, { withFileTypes: true })) {
    console.log(entry.name, entry.isDirectory(), entry.isSymbolicLink());
  }
  const stats = await fs.stat(at('link'));
  console.log(stats.isFile(), stats.size, (stats.mode & 0o777).toString(8), stats.mtime);
  console.log((await fs.lstat(at('link'))).isSymbolicLink(), await fs.readlink(at('link')));
  console.log(await fs.readFile(at('link'), 'utf8'), await fs.readFile(at('a/b/c/two.txt')));
  await fs.writeFile(at('link'), '', { flag: 'wx' }).catch((error) => console.log(error.code));
  await fs.rmdir(at('a')).catch((error) => console.log(error.code));
  await fs.rm(at('gone'), { force: true });
  await fs.rm(root, { recursive: true });
  console.log(existsSync(root));
}
main();
