// fs.constants
'use strict';

const { native } = require('./perform');

/** @type {Readonly<Record<string, number>>} */
module.exports = Object.freeze({
  __proto__: /** @type {never} */ (null),
  ...native.openFlags(),
  F_OK: 0,
  X_OK: 1,
  W_OK: 2,
  R_OK: 4,
  S_IFMT: 0o170000,
  S_IFIFO: 0o010000,
  S_IFCHR: 0o020000,
  S_IFDIR: 0o040000,
  S_IFBLK: 0o060000,
  S_IFREG: 0o100000,
  S_IFLNK: 0o120000,
  S_IFSOCK: 0o140000,
  S_IRWXU: 0o700,
  S_IRUSR: 0o400,
  S_IWUSR: 0o200,
  S_IXUSR: 0o100,
  S_IRWXG: 0o070,
  S_IRGRP: 0o040,
  S_IWGRP: 0o020,
  S_IXGRP: 0o010,
  S_IRWXO: 0o007,
  S_IROTH: 0o004,
  S_IWOTH: 0o002,
  S_IXOTH: 0o001,
  COPYFILE_EXCL: 1,
  COPYFILE_FICLONE: 2,
  COPYFILE_FICLONE_FORCE: 4,
  UV_FS_COPYFILE_EXCL: 1,
  UV_FS_COPYFILE_FICLONE: 2,
  UV_FS_COPYFILE_FICLONE_FORCE: 4,
  UV_FS_O_FILEMAP: 0,
  UV_FS_SYMLINK_DIR: 1,
  UV_FS_SYMLINK_JUNCTION: 2,
  ...Object.fromEntries(
    'UNKNOWN FILE DIR LINK FIFO SOCKET CHAR BLOCK'
      .split(' ')
      .map((name, i) => [`UV_DIRENT_${name}`, i]),
  ),
});
