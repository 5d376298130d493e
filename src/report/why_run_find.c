/* From what the user typed to a moment in any process of a run. */
#include "report/why_run.h"

#include "report/why_subject.h"

#include <string.h>

enum {
    MAX_LISTED = 12
};

static WhyMatch find_in(const Outline *outline, Scope scope, const char *name, WhyFound *found,
                        Buf *error) {
    Family *family = outline_family(outline);
    const Timeline *timeline = family_open(family, scope.member);
    if (!timeline)
        return WHY_UNKNOWN;
    WhySubject subject;
    WhyMatch match = why_find(timeline, scope.part, name, &subject, error);
    if (match == WHY_FOUND) {
        TraceType type = timeline_event(timeline, subject.event).type;
        TracePart part = why_subject_part(timeline, subject);
        scope.part = timeline_part_within(timeline, part, scope.part) ? part : scope.part;
        *found = (WhyFound){scope, subject, type != TRACE_WAIT && type != TRACE_ENQUEUE};
    }
    family_close(family, scope.member);
    return match;
}

/* The part whose id, with a colon, opens the name. */
static const OutlineRow *find_prefix(const Outline *outline, const char *name) {
    size_t len = strcspn(name, ":");
    for (size_t i = 0; name[len] && i < outline_count(outline); i++) {
        const OutlineRow *row = outline_row(outline, i);
        if (row->traced && strlen(row->id) == len && memcmp(row->id, name, len) == 0)
            return row;
    }
    return NULL;
}

/* Says in which part the complaint arose. */
static void add_complaint(Buf *error, const OutlineRow *row, const char *complaint) {
    Buf title = {0};
    outline_add_title(&title, row);
    lang_add(error, _("in {part}, {clause}"), {"part", title.data}, {"clause", complaint});
    buf_done(&title);
}

/* Leaves `error` as it is if no other member has the name either. */
static WhyMatch find_in_others(const Outline *outline, const char *name, WhyFound *found,
                               Buf *error) {
    Family *family = outline_family(outline);
    WhyMatch result = WHY_UNKNOWN;
    size_t count = 0;
    size_t searched = 0;
    Buf listed = {0};
    Buf last_error = {0};
    const OutlineRow *last = NULL;
    for (MemberId id = MEMBER_ROOT; id < family_count(family); id++) {
        if (id == family_main_id(family) || !family_member(family, id)->traced)
            continue;
        Buf complaint = {0};
        WhyMatch match = find_in(outline, (Scope){id, 0}, name, found, &complaint);
        searched++;
        if (match != WHY_UNKNOWN) {
            result = match;
            last = outline_find(outline, (Scope){id, 0});
            buf_truncate(&last_error, 0);
            buf_puts(&last_error, buf_text(&complaint));
            if (++count <= MAX_LISTED)
                buf_printf(&listed, "\n  --only %s   %s", last->id, last->name);
        }
        buf_done(&complaint);
    }
    if (count > 0)
        buf_truncate(error, 0);
    if (count > 1) {
        result = WHY_AMBIGUOUS;
        lang_add(error,
                 P_("'{name}' is in {count} process or thread; say which:",
                    "'{name}' is in {count} processes or threads; say which:", count),
                 {"name", name}, {"count", NUMBER(count)});
        buf_puts(error, listed.data);
        if (count > MAX_LISTED) {
            buf_puts(error, "\n  ");
            lang_add(error, P_("and {count} more", "and {count} more", count - MAX_LISTED),
                     {"count", NUMBER(count - MAX_LISTED)});
        }
        buf_putc(error, '\n');
        lang_add(error, _("To choose for this name alone, put the id before it: '{id}:{name}'."),
                 {"id", last->id}, {"name", name});
    } else if (result == WHY_AMBIGUOUS) {
        add_complaint(error, last, last_error.data);
    } else if (count == 0 && searched > 0) {
        buf_putc(error, '\n');
        lang_add(error,
                 _("Every process was searched. For what another than p{id} has, add --only."),
                 {"id", NUMBER(family_main_id(family))});
    }
    buf_done(&listed);
    buf_done(&last_error);
    return result;
}

int why_run_find(const Outline *outline, const Scope *only, const char *name, WhyFound *found,
                 Buf *error) {
    Scope first = only ? *only : (Scope){family_main_id(outline_family(outline)), 0};
    Buf complaint = {0};
    WhyMatch match = find_in(outline, first, name, found, &complaint);
    const OutlineRow *chosen = match == WHY_UNKNOWN ? find_prefix(outline, name) : NULL;
    if (chosen) {
        buf_truncate(&complaint, 0);
        match = find_in(outline, chosen->scope, strchr(name, ':') + 1, found, &complaint);
    } else if (match == WHY_UNKNOWN && !only) {
        match = find_in_others(outline, name, found, &complaint);
    }
    if (match != WHY_FOUND && chosen)
        add_complaint(error, chosen, buf_text(&complaint));
    else if (match != WHY_FOUND)
        buf_puts(error, buf_text(&complaint));
    buf_done(&complaint);
    return match == WHY_FOUND ? 0 : -1;
}
