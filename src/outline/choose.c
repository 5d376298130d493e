#include "outline/choose.h"

#include "base/mem.h"
#include "lang/lang.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LISTED = 10
};

/* From the best to the worst. Only the best sort of match that there is counts. */
typedef enum {
    MATCH_ID,
    MATCH_WHOLE_NAME,
    MATCH_SOME_OF_NAME,
    MATCH_PLACE,
    MATCH_UNTRACED,
    MATCH_NONE,
} Match;

/* `name` is some of the file's name, or its end and the whole line number: "cart.js:12". */
static bool is_placed_at(const OutlineRow *row, const char *name) {
    const char *colon = row->kind == PART_TEST ? strrchr(row->place, ':') : NULL;
    const char *found = colon ? strstr(row->place, name) : NULL;
    return found && found < colon && (found + strlen(name) <= colon || !found[strlen(name)]);
}

static Match match_of(const Outline *outline, const OutlineRow *row, const char *name) {
    const Member *member = family_member(outline_family(outline), row->scope.member);
    if (strcmp(row->id, name) == 0)
        return MATCH_ID;
    /* Until the run is over, a part of that very name may still come. */
    if (!strstr(row->name, name))
        return is_placed_at(row, name) && family_finish(outline_family(outline)) ? MATCH_PLACE
                                                                                 : MATCH_NONE;
    if (!row->traced)
        return MATCH_UNTRACED;
    bool is_its_file = !row->scope.part && strcmp(buf_text(&member->file), name) == 0;
    return is_its_file || strcmp(row->name, name) == 0 ? MATCH_WHOLE_NAME : MATCH_SOME_OF_NAME;
}

static Match find_best(const Outline *outline, const char *name) {
    Match best = MATCH_NONE;
    for (size_t i = 0; i < outline_count(outline); i++) {
        Match match = match_of(outline, outline_row(outline, i), name);
        best = match < best ? match : best;
    }
    return best;
}

/* Cuts "#n" off the name, and returns n; or 0. */
static size_t take_ordinal(char *name) {
    char *mark = strrchr(name, '#');
    if (!mark || mark == name || !mark[1] || mark[1 + strspn(mark + 1, "0123456789")])
        return 0;
    *mark = '\0';
    return strtoul(mark + 1, NULL, 10);
}

/* Returns the nth match, or with no `nth` the only one. `listed` gets the first few. */
static const OutlineRow *pick(const Outline *outline, const char *name, size_t nth, size_t *count,
                              Buf *listed) {
    Match best = find_best(outline, name);
    const OutlineRow *picked = NULL;
    for (size_t i = 0; best != MATCH_NONE && i < outline_count(outline); i++) {
        const OutlineRow *row = outline_row(outline, i);
        if (match_of(outline, row, name) != best)
            continue;
        if (++*count == (nth ? nth : 1))
            picked = row;
        if (*count <= MAX_LISTED) {
            Buf title = {0};
            outline_add_title(&title, row);
            buf_puts(listed, "\n  ");
            lang_add(listed, best == MATCH_PLACE ? _("{name} at {place}") : "{name}",
                     {"name", title.data}, {"place", row->place});
            buf_done(&title);
        }
    }
    if (*count > MAX_LISTED) {
        size_t rest = *count - MAX_LISTED;
        buf_puts(listed, "\n  ");
        lang_add(listed, P_("and {count} more", "and {count} more", rest), {"count", NUMBER(rest)});
    }
    return nth || *count == 1 ? picked : NULL;
}

/* The process or thread whose tests are just those at that place, if there is one. */
static const OutlineRow *find_owner(const Outline *outline, const char *name, size_t count) {
    MemberId owner = 0;
    for (size_t i = 0; !owner && i < outline_count(outline); i++)
        if (is_placed_at(outline_row(outline, i), name))
            owner = outline_row(outline, i)->scope.member;
    size_t placed = 0;
    for (size_t i = 0; i < outline_count(outline); i++) {
        const OutlineRow *row = outline_row(outline, i);
        if (row->scope.member != owner || row->kind != PART_TEST)
            continue;
        if (!is_placed_at(row, name))
            return NULL;
        placed++;
    }
    return placed == count ? outline_find(outline, (Scope){owner, 0}) : NULL;
}

static int choose_terminal(const Outline *outline, Scope *scope, Buf *error) {
    *scope = (Scope){MEMBER_TERMINAL, 0};
    if (family_member(outline_family(outline), MEMBER_TERMINAL)->traced)
        return 0;
    buf_puts(error,
             family_is_known(outline_family(outline))
                 ? _("--only terminal: the command printed nothing")
                 : _("--only terminal: this run is of one process, whose trace has its output"));
    return -1;
}

int outline_choose(const Outline *outline, const char *wanted, Scope *scope, Buf *error) {
    if (strcmp(wanted, "terminal") == 0)
        return choose_terminal(outline, scope, error);
    char *name = mem_strdup(wanted);
    size_t nth = find_best(outline, name) == MATCH_NONE ? take_ordinal(name) : 0;
    size_t count = 0;
    Buf listed = {0};
    const OutlineRow *row = pick(outline, name, nth, &count, &listed);
    if (!row && !nth && find_best(outline, name) == MATCH_PLACE)
        row = find_owner(outline, name, count);
    if (row && row->traced) {
        *scope = row->scope;
    } else if (row) {
        const Member *member = family_member(outline_family(outline), row->scope.member);
        Buf title = {0};
        outline_add_title(&title, row);
        lang_add(error, _("{process} was not traced: {reason}"), {"process", title.data},
                 {"reason", member->gap.len ? row->remark : _("it ran none of your code")});
        buf_done(&title);
    } else if (count == 0) {
        lang_add(
            error,
            _("no process, test or request is called '{name}'; `loopscope outline` lists them"),
            {"name", wanted});
    } else {
        lang_add(error,
                 P_("'{name}' matches {count} part; give an id, or add #N for the Nth:",
                    "'{name}' matches {count} parts; give an id, or add #N for the Nth:", count),
                 {"name", name}, {"count", NUMBER(count)});
        buf_puts(error, listed.data);
    }
    buf_done(&listed);
    free(name);
    return row && row->traced ? 0 : -1;
}
