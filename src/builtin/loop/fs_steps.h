/* The single trips that fs.c composes into operations. Private to the two. */
#pragma once

#include "loop/fs.h"

/* Blocks, and returns an error or a result. It sets `repeat` to be given another trip. The caller
 * cleans `request` up. */
typedef int64_t FsStep(FsCall *call, uv_fs_t *request);

FsStep fs_step_open, fs_step_close, fs_step_read, fs_step_write, fs_step_fsync, fs_step_fdatasync,
    fs_step_truncate;
/* These take as many trips as the file needs. The first wants `stat` filled in. */
FsStep fs_step_read_all, fs_step_write_all;
/* These work on `fd` if there is no path. */
FsStep fs_step_stat, fs_step_chmod, fs_step_utimes;
FsStep fs_step_lstat, fs_step_access, fs_step_readlink, fs_step_realpath;
FsStep fs_step_rename, fs_step_copy, fs_step_link, fs_step_symlink, fs_step_unlink;
FsStep fs_step_scandir, fs_step_mkdir, fs_step_mkdtemp, fs_step_rmdir, fs_step_remove_tree;
/* These want `stat` filled in. The first removes anything but a directory, and the second only a
 * directory, with its contents. */
FsStep fs_step_remove_file, fs_step_rmdir_tree;
/* A trip for each directory that it tries. Leaves the first one that it made in `bytes`. */
FsStep fs_step_mkdir_parents;
