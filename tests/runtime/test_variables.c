#include "runtime/rig.h"
#include "support/test.h"

#include <jansson.h>

typedef struct {
    uint32_t wanted_line;
    uint32_t line;
    json_t *latest;
    json_t *wanted; /* the picture in force once the wanted line had been reached */
    size_t count;
    bool lost;
} Pictures;

static void keep_if_wanted(Pictures *pictures) {
    if (pictures->line != pictures->wanted_line)
        return;
    json_decref(pictures->wanted);
    pictures->wanted = json_incref(pictures->latest);
}

static uint32_t no_name(void *context, const char *name) {
    (void)context, (void)name;
    return 0;
}

static bool on_push(void *context, const EngineFrame *frame) {
    Pictures *pictures = context;
    if (frame->site.file) { /* as in the viewer, a frame starts with no picture */
        json_decref(pictures->latest);
        pictures->latest = NULL;
    }
    return true;
}

static void on_pop(void *context, const EngineFrame *frame, EngineExit exit) {
    (void)frame, (void)exit;
    ((Pictures *)context)->line = 0;
}

static bool on_unseen(void *context, uint32_t calls) {
    (void)context, (void)calls;
    return true;
}

static void on_lost(void *context) {
    ((Pictures *)context)->lost = true;
}

static bool on_step(void *context, EngineSite site) {
    Pictures *pictures = context;
    pictures->line = site.line;
    keep_if_wanted(pictures);
    return true;
}

static void on_variables(void *context, const char *json, size_t len) {
    Pictures *pictures = context;
    json_decref(pictures->latest);
    pictures->latest = json_loadb(json, len, JSON_ALLOW_NUL, NULL);
    pictures->count++;
    keep_if_wanted(pictures);
}

static Pictures watch(Engine *engine, const char *script, uint32_t line) {
    Pictures pictures = {.wanted_line = line};
    engine_watch(engine, &(EngineWatcher){&pictures, no_name, on_push, on_pop, on_step, on_unseen,
                                          on_lost, on_variables, NULL});
    assert_int_not_equal(rig_run(engine, script), ENGINE_THROWN);
    json_decref(pictures.latest);
    assert_false(pictures.lost);
    assert_non_null(pictures.wanted);
    return pictures;
}

/* Objects are numbered within the picture, as their ids depend on the tests that came before. */
static void add_fields(Buf *out, const json_t *fields, const json_t *objects) {
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const json_t *field = json_array_get(fields, i);
        buf_printf(out, " %s=%s", json_string_value(json_object_get(field, "name")),
                   json_string_value(json_object_get(field, "value")));
        for (size_t box = 0; box < json_array_size(objects); box++)
            if (json_equal(json_object_get(field, "object"),
                           json_object_get(json_array_get(objects, box), "id")))
                buf_printf(out, "#%zu", box + 1);
    }
}

static void expect(Engine *engine, const char *script, uint32_t line, const char *expected) {
    json_t *picture = watch(engine, script, line).wanted;
    const json_t *objects = json_object_get(picture, "objects");
    Buf text = {0};
    add_fields(&text, json_object_get(picture, "variables"), objects);
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const json_t *box = json_array_get(objects, i);
        const char *state = json_string_value(json_object_get(box, "state"));
        json_int_t more = json_integer_value(json_object_get(box, "more"));
        buf_printf(&text, " | #%zu%s%s", i + 1, state ? " " : "", state ? state : "");
        add_fields(&text, json_object_get(box, "fields"), objects);
        if (more)
            buf_printf(&text, " +%d", (int)more);
    }
    assert_string_equal(buf_text(&text) + (text.len > 0), expected);
    buf_done(&text);
    json_decref(picture);
}

static void primitives_read_as_they_are_written(void **state) {
    expect(*state,
           "let a = 1, b = 'hi\\n', c = null, d, e = -0, f = 5n, g = Symbol('s');\nreturn a;", 2,
           "a=1 b='hi\\n' c=null d=undefined e=-0 f=5n g=Symbol(s)");
}

static void a_function_shows_its_own_variables_first(void **state) {
    expect(*state,
           "const outer = 1;\n"
           "function make(size) {\n"
           "  const cart = { size, outer };\n"
           "  return cart;\n"
           "}\n"
           "const later = make(2);",
           4, "cart=Object#1 size=2 outer=1 make=function make | #1 size=2 outer=1");
}

static void a_frame_gets_a_picture_even_if_it_equals_the_last(void **state) {
    expect(*state, "const a = 1;\n(() => {\nreturn a;\n})();", 3, "a=1");
}

static void a_method_shows_this(void **state) {
    expect(*state, "new (class Cart { constructor() { this.n = 1;\nreturn this;\n} })();", 2,
           "this=Cart#1 | #1 n=1");
}

static void shared_and_circular_objects_are_one_box(void **state) {
    expect(*state, "const a = {}, b = a; a.self = a;\nreturn b;", 2,
           "a=Object#1 b=Object#1 | #1 self=Object#1");
}

static void promises_show_their_state(void **state) {
    expect(*state,
           "const p = new Promise(() => {}), q = Promise.resolve(1), r = "
           "Promise.reject(Error('no'));\nreturn p;",
           2,
           "p=Promise#1 q=Promise#2 r=Promise#3 | #1 pending | #2 fulfilled value=1 "
           "| #3 rejected reason=Error#4 | #4 message='no'");
}

static void collections_are_cut_and_counted(void **state) {
    expect(*state,
           "const a = new Uint8Array(1e6), m = new Map([['k', [7]]]), s = new Set('x');\nreturn a;",
           2,
           "a=Uint8Array(1000000)#1 m=Map(1)#2 s=Set(1)#3 | #1 0=0 1=0 2=0 3=0 4=0 5=0 6=0 7=0 "
           "+999992 "
           "| #2 'k'=Array(1)#4 | #3 0='x' | #4 0=7");
}

static void private_fields_show_with_the_public_ones(void **state) {
    expect(*state,
           "const a = new (class extends (class { #base = 1 }) {"
           "  #items = [2]; open = true; #help() {} get #size() { throw 0 } })();\nreturn a;",
           2, "a=Object#1 | #1 open=true #base=1 #size=(getter) #items=Array(1)#2 | #2 0=2");
}

static void dates_and_patterns_show_what_they_hold(void **state) {
    expect(*state, "const a = new Date(0), b = new Date(NaN), c = /x+/;\nreturn a;", 2,
           "a=Date#1 b=Date#2 c=RegExp#3 | #1 time=1970-01-01T00:00:00.000Z "
           "| #2 time=Invalid Date | #3 source=/x+/");
}

static void a_message_takes_the_room_of_a_field(void **state) {
    expect(*state, "const e = Object.assign(Error('no'), [...'abcdefgh']);\nreturn e;", 2,
           "e=Error#1 | #1 message='no' 0='a' 1='b' 2='c' 3='d' 4='e' 5='f' 6='g' +1");
}

static void no_getter_or_proxy_runs(void **state) {
    const char *script =
        "let runs = 0; const count = () => { runs++ };"
        "const a = { get x() { count() } }, b = new Proxy({}, new Proxy({}, { get: count })),"
        "  c = Object.create(b), d = new (class extends Map { get size() { count() } entries() { "
        "count() } })([[1, 2]]);\n"
        "return runs;";
    expect(*state, script, 2,
           "runs=0 count=function count a=Object#1 b=Proxy#2 c=Object#3 d=Map(1)#4 "
           "| #1 x=(getter) | #2 target=Object#5 | #3 | #4 1=2 | #5");
}

static void half_a_surrogate_pair_is_still_json(void **state) {
    expect(*state, "const half = '😀'[0];\nreturn half;", 2, "half='\uFFFD'");
}

static void an_unchanged_picture_is_not_repeated(void **state) {
    Pictures pictures =
        watch(*state, "var same = 1;\nsame++, same--;\nsame++, same--;\nreturn same;", 4);
    assert_int_equal(pictures.count, 2);
    json_decref(pictures.wanted);
}

/* Last, for the budget is that of the whole run. */
static void a_long_run_spends_its_budget_and_says_so(void **state) {
    Pictures pictures = watch(*state, "for (var i = 0; i < 100000; i++) {}\nreturn i;", 2);
    assert_true(json_is_true(json_object_get(pictures.wanted, "spent")));
    assert_in_range(pictures.count, 1000, 30000);
    json_decref(pictures.wanted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(primitives_read_as_they_are_written),
        cmocka_unit_test(a_function_shows_its_own_variables_first),
        cmocka_unit_test(a_frame_gets_a_picture_even_if_it_equals_the_last),
        cmocka_unit_test(a_method_shows_this),
        cmocka_unit_test(shared_and_circular_objects_are_one_box),
        cmocka_unit_test(promises_show_their_state),
        cmocka_unit_test(collections_are_cut_and_counted),
        cmocka_unit_test(private_fields_show_with_the_public_ones),
        cmocka_unit_test(dates_and_patterns_show_what_they_hold),
        cmocka_unit_test(a_message_takes_the_room_of_a_field),
        cmocka_unit_test(no_getter_or_proxy_runs),
        cmocka_unit_test(half_a_surrogate_pair_is_still_json),
        cmocka_unit_test(an_unchanged_picture_is_not_repeated),
        cmocka_unit_test(a_long_run_spends_its_budget_and_says_so),
    };
    return cmocka_run_group_tests(tests, rig_start, rig_stop);
}
