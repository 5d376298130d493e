/* What things look like. Drawing code names a role; the terminal and the exports look it up. */
#pragma once

#include "trace/event.h"

typedef enum {
    ROLE_TEXT,
    ROLE_MUTED,
    ROLE_BORDER,
    ROLE_ACCENT, /* focus, keys and the current place */
    ROLE_ERROR,
    /* Each kind of work keeps its hue in every panel. */
    ROLE_TIMER,
    ROLE_TICK,
    ROLE_PROMISE,
    ROLE_IO,
    ROLE_CHECK,
    ROLE_CLOSE,
    /* Source. */
    ROLE_KEYWORD,
    ROLE_STRING,
    ROLE_NUMBER,
    ROLE_COMMENT,
    ROLE_COUNT
} Role;

enum {
    STYLE_BOLD = 1 << 0,
    STYLE_REVERSE = 1 << 1,
    STYLE_UNDERLINE = 1 << 2,
    STYLE_ITALIC = 1 << 3,
};

typedef struct {
    uint8_t role;  /* a Role */
    uint8_t flags; /* STYLE_… */
} Style;

#define PLAIN(role) ((Style){(role), 0})
#define BOLD(role) ((Style){(role), STYLE_BOLD})
#define LIT(role) ((Style){(role), STYLE_BOLD | STYLE_REVERSE})

/* A role's foreground. The background is always the terminal's, or the page's, own. */
typedef struct {
    const char *name;
    int16_t ansi;    /* 0 to 7, or -1 for the default colour */
    int16_t indexed; /* of 256, legible on light and on dark; or -1 for the default colour */
    bool faint;      /* dimmed where there are fewer colours than that */
    uint32_t on_dark, on_light; /* 0xRRGGBB */
} ThemeColor;

enum {
    THEME_DARK_PAPER = 0x16181d,
    THEME_LIGHT_PAPER = 0xffffff
};

const ThemeColor *theme_color(Role role);
/* The 0xRRGGBB of a colour from 16 to 255, where terminals agree on it. */
int theme_rgb_of_indexed(int indexed);
Role theme_kind_role(TraceKind kind);
Role theme_queue_role(TraceQueue queue);
Role theme_phase_role(TracePhase phase);
