/* The screen that plain `loopscope` opens: the examples, the course, and a place to paste code. */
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

Home *home_new(void);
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
/* The user is back from that run. A script that was `edited` meanwhile becomes the snippet (NULL if
 * it was not); an entry of the list that was `finished` gives way to the next. */
void home_return(Home *home, const char *edited, bool finished);
/* Shows why that run could not start. `line` and `column` are 0 where unknown. */
void home_report(Home *home, const char *error, uint32_t line, uint32_t column);
