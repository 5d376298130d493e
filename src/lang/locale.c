#include "lang/locale.h"

#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *locale_name(const char *category) {
    const char *const variables[] = {"LC_ALL", category, "LANG", NULL};
    for (const char *const *variable = variables; *variable; variable++) {
        const char *name = getenv(*variable);
        if (name && *name)
            return name;
    }
    return "C";
}

const Language *locale_language(void) {
    const Language *found = NULL;
    for (const char *wish = getenv("LANGUAGE"); wish && !found; wish = strchr(wish, ':')) {
        wish += *wish == ':';
        found = lang_find(wish);
    }
    if (!found)
        found = lang_find(locale_name("LC_MESSAGES"));
    return found ? found : ENGLISH;
}

bool locale_adopt(const Language *language) {
    const char *name = locale_name("LC_CTYPE");
    bool is_default = strcmp(name, "C") == 0 || strcmp(name, "POSIX") == 0;
    if (is_default || !setlocale(LC_CTYPE, "")) {
        /* With no encoding named, whoever asks for a language has a terminal that can show it. */
        const char *encoding = strchr(name, '.');
        bool is_utf8 = encoding ? strncasecmp(encoding, ".UTF-8", 6) == 0 ||
                                      strncasecmp(encoding, ".utf8", 5) == 0
                                : language != ENGLISH;
        /* Curses needs some locale of that encoding. Linux has the first, and macOS the second. */
        if (is_utf8 && !setlocale(LC_CTYPE, "C.UTF-8"))
            setlocale(LC_CTYPE, "en_US.UTF-8");
    }
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

bool locale_survives_ascii(const Language *language) {
    const Language *before = lang_use(language);
    /* Translators: "yes" if the language is written in Latin letters, and otherwise "no". */
    bool is_latin = strcmp(C_("Latin letters", "yes"), "no") != 0;
    lang_use(before);
    return is_latin;
}
