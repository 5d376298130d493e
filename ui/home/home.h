/* The screen that plain `loopscope` opens: the examples and the course, or a teacher's own
 * lessons, and a place to paste code. */
#pragma once

#include "run/options.h"
#include "ui/draw/canvas.h"
#include "ui/input/key.h"

typedef struct Home Home;

typedef enum {
    HOME_STAY,
    HOME_RUN,
    HOME_QUIT
} HomeResult;

/* Lists the lessons in `folder`, or if that is NULL those that are built in. Returns NULL with the
 * reason in `error` if there are none. */
Home *home_new(const char *folder, Buf *error);
void home_free(Home *home);
/* Clears `canvas`, which has its size already, and draws. */
void home_draw(Home *home, Canvas *canvas);
HomeResult home_key(Home *home, Key key);
/* Where the selected program may play, as last drawn; 0 wide if nowhere. */
Rect home_preview_area(const Home *home);
const char *home_selected_path(const Home *home);
/* After HOME_RUN, or for a preview: sets the script, and its host where that was chosen here, in
 * `options`. A snippet's borrow from `home` until its next key. */
void home_options(const Home *home, RunOptions *options);
/* Whether that is the user's own code, and not an entry of the list. */
bool home_is_editing(const Home *home);
/* The user has come to the last step of that run. If it is a lesson, the list will remember. */
void home_mark_finished(Home *home);
/* The user is back from that run. A script that was `edited` meanwhile becomes the snippet (NULL if
 * it was not); an entry of the list that was `finished` gives way to the next. */
void home_return(Home *home, const char *edited, bool finished);
/* Shows why that run could not start. `line` and `column` are 0 where unknown. */
void home_report(Home *home, const char *error, uint32_t line, uint32_t column);
