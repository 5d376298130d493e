/* Puts messages together: sentences into a paragraph, and names or clauses into a list. */
#pragma once

#include "lang/lang.h"

/* As lang_add(), with what the language puts between sentences if the line has one already. */
#define prose_add(out, text, ...) prose_fill(out, text, SLOTS(__VA_ARGS__))
void prose_fill(Buf *out, const char *text, const Slot *slots);
/* As lang_add(), and then a newline. */
#define prose_add_line(out, text, ...) prose_fill_line(out, text, SLOTS(__VA_ARGS__))
void prose_fill_line(Buf *out, const char *text, const Slot *slots);

/* Makes `list` into `joiner`, a message with {list} and {item}; an empty one becomes the item. */
void prose_join(Buf *list, const char *joiner, const char *item);
/* "a, b". */
void prose_join_name(Buf *list, const char *name);
/* "a ran; b did not". */
void prose_join_clause(Buf *list, const char *clause);
/* "a, b and 3 more", if the list has only the first `named` of `count`. */
void prose_count_rest(Buf *list, size_t count, size_t named);
