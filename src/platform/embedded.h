/* Text files built into the binary by loopscope_embed() in cmake/Embed.cmake. */
#pragma once

typedef struct {
    const char *name; /* its path below the embedded directory; NULL ends a table */
    const char *text;
} Embedded;

/* The text of the file called `name`, or NULL. */
const char *embedded_find(const Embedded *table, const char *name);

#ifdef __APPLE__
#define EMBED_SECTION "__TEXT,__const"
#else
#define EMBED_SECTION ".rodata"
#endif

/* The label is spelled out, since Mach-O would put an underscore before the name. */
#define EMBED_FILE(symbol, path)                                           \
    __asm__(".pushsection " EMBED_SECTION "\n" #symbol ": .incbin \"" path \
            "\"\n.byte 0\n.popsection");                                   \
    extern const char symbol[] __asm__(#symbol) __attribute__((visibility("hidden")))
