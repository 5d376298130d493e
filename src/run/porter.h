/* loopscope's side of the door (door/door.h): listens, and hears each caller out. */
#pragma once

#include "door/door.h"

#include <uv.h>

typedef struct Porter Porter;

/* Gets each call of our own version. Returns whether it has taken over `socket`; if not, the caller
 * is turned away. It must not close the porter. */
typedef bool PorterOnCall(void *context, const DoorCall *call, int socket);

/* Returns NULL with the reason in `error`. */
Porter *porter_open(uv_loop_t *loop, PorterOnCall *on_call, void *context, Buf *error);
const char *porter_address(const Porter *porter);
/* Hears the calls that have come, without waiting for the loop to notice them. */
void porter_catch_up(Porter *porter);
/* The version of a caller that was turned away for it, safe to print; or NULL. */
const char *porter_stranger(const Porter *porter);
/* The memory goes once the loop has closed the handles. */
void porter_close(Porter *porter);
