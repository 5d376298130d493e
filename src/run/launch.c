#include "run/launch.h"

#include <stdlib.h>

static void free_list(char **list) {
    for (char **item = list; item && *item; item++)
        free(*item);
    free(list);
}

void launch_done(Launch *launch) {
    if (launch->release)
        launch->release(launch);
    free_list(launch->argv);
    free_list(launch->env);
    *launch = (Launch){0};
}
