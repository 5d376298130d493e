#include "trace/schedule.h"

#include "base/mem.h"
#include "lang/stored.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *word;
    bool only_shifts;
} CHOICES[] = {
#define X(id, word, shifts) {word, shifts},
    SCHEDULE_CHOICES(X)
#undef X
};

const char *schedule_choice_word(Choice choice) {
    return CHOICES[choice].word;
}

bool schedule_choice_only_shifts(Choice choice) {
    return CHOICES[choice].only_shifts;
}

static ScheduleDeparture *find(const Schedule *schedule, Choice choice, uint32_t nth) {
    for (size_t i = 0; i < schedule->count; i++) {
        if (schedule->departures[i].choice == choice && schedule->departures[i].nth == nth)
            return &schedule->departures[i];
    }
    return NULL;
}

/* Each reader moves `*text` past what it has read, or returns false. */

static bool read_word(const char **text, const char *word) {
    size_t len = strlen(word);
    if (strncmp(*text, word, len) != 0)
        return false;
    *text += len;
    return true;
}

static bool read_positive(const char **text, uint32_t *number) {
    if (!isdigit((unsigned char)**text))
        return false;
    char *end = NULL;
    unsigned long long value = strtoull(*text, &end, 10);
    *text = end;
    *number = (uint32_t)value;
    return value >= 1 && value <= UINT32_MAX;
}

static bool read_departure(const char **text, ScheduleDeparture *departure) {
    for (Choice choice = 0; choice < CHOICE_COUNT; choice++) {
        if (read_word(text, CHOICES[choice].word)) {
            departure->choice = choice;
            return read_positive(text, &departure->nth) && read_word(text, ":") &&
                   read_positive(text, &departure->option) && (**text == ',' || !**text);
        }
    }
    return false;
}

int schedule_parse(Schedule *schedule, const char *text, Buf *error) {
    *schedule = (Schedule){0};
    if (strcmp(text, "default") == 0)
        return 0;
    size_t capacity = 0;
    const char *rest = text;
    do {
        const char *part = rest;
        ScheduleDeparture departure = {0};
        bool readable = read_departure(&rest, &departure);
        if (!readable || find(schedule, departure.choice, departure.nth)) {
            buf_printf(error,
                       "'%.*s' %s; a schedule is 'default' or one that explore printed, such as "
                       "'timer2:1,late1:3'",
                       (int)strcspn(part, ","), part,
                       readable ? "settles a choice for the second time" : "names no choice");
            schedule_done(schedule);
            return -1;
        }
        schedule->departures =
            mem_reserve(schedule->departures, &capacity, schedule->count + 1, sizeof departure);
        schedule->departures[schedule->count++] = departure;
    } while (read_word(&rest, ","));
    return 0;
}

void schedule_done(Schedule *schedule) {
    free(schedule->departures);
    *schedule = (Schedule){0};
}

uint32_t schedule_take(Schedule *schedule, Choice choice, uint32_t options) {
    ScheduleDeparture *departure = find(schedule, choice, ++schedule->met[choice]);
    if (!departure || departure->option >= options)
        return 0;
    departure->taken = true;
    return departure->option;
}

int schedule_check_taken(const Schedule *schedule, Buf *error) {
    for (size_t i = 0; i < schedule->count; i++) {
        const ScheduleDeparture *departure = &schedule->departures[i];
        if (!departure->taken) {
            buf_printf(error,
                       "the schedule does not fit this script: the run never offered '%s%u:%u'; "
                       "explore it again for one that does",
                       CHOICES[departure->choice].word, departure->nth, departure->option);
            return -1;
        }
    }
    return 0;
}

double schedule_lean(uint32_t option, uint64_t nth, double number) {
    static const double SHARE = 0x1p-10;
    if (option == 0 || nth >= SCHEDULE_TURNED_READINGS)
        return number;
    bool is_high = (option + (option > 2 ? nth : 0)) % 2 == 0;
    /* Rounding must not take a high one to 1. */
    return is_high ? 1 - SHARE + number * SHARE / 2 : number * SHARE;
}

/* In English, as a trace stores it. stored_add() translates it where it is shown. */
static const char *reason_for(Choice choice, uint32_t option) {
    static const char *const reasons[CHOICE_COUNT] = {
        [CHOICE_TIMER] = S_("a millisecond ends just before its delay starts"),
        [CHOICE_TURN] = S_("a millisecond ends after it, just before the loop looks at the timers"),
        [CHOICE_STARTUP] = S_("the loop starts within the millisecond in which it ends"),
        [CHOICE_QUICK] =
            S_("its output, the first of the program, takes {count} ms less than usual"),
        [CHOICE_SLOW] =
            S_("its output, the first of the program, takes {count} ms more than usual"),
        [CHOICE_POOL] = S_("the thread pool answers quickly from this request on"),
        [CHOICE_FRAME] = S_("the first frame is rendered at once"),
        [CHOICE_STALL] = S_("the disk is slow, and a step of it happens {count} ms late"),
        [CHOICE_LAG] = S_("it does its work on time, but the result comes {count} ms late"),
        [CHOICE_REPLY] = S_("its answer takes {count} ms longer"),
        [CHOICE_CLOCK] = S_("the machine pauses for {count} ms between readings of the clock"),
        [CHOICE_TARDY] =
            S_("all else is quick beside the timers, which each take {count} ms longer"),
        [CHOICE_LINGER] = S_(
            "the machine pauses for {count} ms after a file request, while the thread pool works"),
        [CHOICE_PAUSE] = S_("the machine pauses for {count} ms just before a timer is set"),
        [CHOICE_DWELL] = S_("the machine pauses for {count} ms just after a timer is set"),
    };
    static const char *const late[] = {
        SP_("the thread pool is slow, and its result misses {count} poll",
            "the thread pool is slow, and its result misses {count} polls")};
    static const char *const early[] = {
        SP_("the thread pool finishes it ahead of {count} earlier request",
            "the thread pool finishes it ahead of {count} earlier requests")};
    switch (choice) {
    case CHOICE_LATE:
        return late[option != 1];
    case CHOICE_ORDER:
        return early[option != 1];
    case CHOICE_RANDOM:
        return option == 1   ? S_("Math.random() gives low numbers")
               : option == 2 ? S_("Math.random() gives high numbers")
                             : S_("Math.random() gives low and high numbers by turns");
    default:
        return reasons[choice];
    }
}

void schedule_describe(Buf *out, Choice choice, uint32_t option) {
    const char *reason = reason_for(choice, option);
    const char *slot = strstr(reason, "{count}");
    if (slot)
        buf_printf(out, "%.*s%u%s", (int)(slot - reason), reason, option, slot + strlen("{count}"));
    else
        buf_puts(out, reason);
}
