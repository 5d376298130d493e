/* Text files built into the binary by loopscope_embed() in cmake/Embed.cmake. */
#pragma once

typedef struct {
    const char *name; /* its path below the embedded directory; NULL ends a table */
    const char *text;
} Embedded;

/* The text of the file called `name`, or NULL. */
const char *embedded_find(const Embedded *table, const char *name);

#define EMBED_FILE(symbol, path)                                                              \
    __asm__(".pushsection .rodata\n" #symbol ": .incbin \"" path "\"\n.byte 0\n.popsection"); \
    extern const char symbol[] __attribute__((visibility("hidden")))
