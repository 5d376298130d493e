#include "runtime/rig.h"
#include "support/test.h"

static const char MAKE_GARBAGE[] = "let kept = []; for (let i = 0; i < 2e6; i++) {"
                                   "  kept.push({ i }); if (kept.length > 5e5) kept = []; }";

static void strings_cross_as_utf8(void **state) {
    Engine *engine = *state;
    const char text[] = "é\0日本😀";
    size_t len = 0;
    EngineValue string = engine_string_bytes(engine, text, sizeof text - 1);
    assert_memory_equal(engine_to_string(engine, string, &len), text, sizeof text);
    assert_int_equal(len, sizeof text - 1);
    assert_string_equal(engine_to_string(engine, engine_string(engine, "a\xff"), NULL), "a\uFFFD");
    assert_string_equal(engine_to_string(engine, rig_run(engine, "return '\\ud800'"), NULL),
                        "\uFFFD");
    assert_int_equal(engine_to_integer(engine, rig_run(engine, "return 'é日'.length")), 2);
}

static void readers_run_no_javascript(void **state) {
    Engine *engine = *state;
    size_t len = 1;
    EngineValue trap =
        rig_run(engine, "return new Proxy(() => {}, new Proxy({}, { get() { throw 1 } }))");
    assert_string_equal(engine_to_string(engine, trap, NULL), "");
    assert_string_equal(engine_function_name(engine, trap), "");
    assert_int_equal(engine_to_integer(engine, trap), 0);
    assert_null(engine_to_bytes(engine, trap, &len));
    assert_int_equal(len, 0);
    assert_int_equal(engine_catch(engine), ENGINE_THROWN);
}

static void integers_are_clamped(void **state) {
    Engine *engine = *state;
    assert_true(engine_to_integer(engine, rig_run(engine, "return Infinity")) == INT64_MAX);
    assert_true(engine_to_integer(engine, rig_run(engine, "return -1e300")) == INT64_MIN);
    assert_true(engine_to_integer(engine, rig_run(engine, "return -2.9")) == -2);
    assert_true(engine_to_integer(engine, rig_run(engine, "return NaN")) == 0);
}

static void values_and_refs_outlive_collections(void **state) {
    Engine *engine = *state;
    EngineMark mark = engine_mark(engine);
    EngineRef ref = engine_ref(engine, rig_run(engine, "return { word: 'held' }"));
    engine_release(engine, mark);
    EngineValue value = rig_run(engine, "return { word: 'stacked' }");
    assert_int_not_equal(rig_run(engine, MAKE_GARBAGE), ENGINE_THROWN);
    assert_string_equal(engine_to_string(engine, engine_get(engine, value, "word"), NULL),
                        "stacked");
    value = engine_deref(engine, ref);
    assert_string_equal(engine_to_string(engine, engine_get(engine, value, "word"), NULL), "held");
    engine_unref(engine, ref);
}

static void an_exception_has_its_site(void **state) {
    Engine *engine = *state;
    assert_int_equal(rig_run(engine, "\n  throw 7"), ENGINE_THROWN);
    EngineSite site = engine_exception_site(engine);
    assert_int_equal(site.line, 2);
    assert_int_equal(site.column, 3);
    assert_int_equal(engine_to_integer(engine, engine_catch(engine)), 7);
}

static EngineValue halt(const EngineCall *call) {
    int *calls = call->data;
    ++*calls;
    return ENGINE_THROWN;
}

static void a_native_function_can_end_the_script(void **state) {
    static const EngineFunction table[] = {{"halt", halt}, {0}};
    Engine *engine = *state;
    int calls = 0;
    engine_set(engine, ENGINE_GLOBAL, "native", engine_functions(engine, table, &calls));
    const char *script = "try { native.halt() } catch { native.halt() } finally { native.halt() }";
    assert_int_equal(rig_run(engine, script), ENGINE_THROWN);
    assert_int_equal(engine_catch(engine), ENGINE_THROWN);
    assert_int_equal(calls, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strings_cross_as_utf8),
        cmocka_unit_test(readers_run_no_javascript),
        cmocka_unit_test(integers_are_clamped),
        cmocka_unit_test(values_and_refs_outlive_collections),
        cmocka_unit_test(an_exception_has_its_site),
        cmocka_unit_test(a_native_function_can_end_the_script),
    };
    return cmocka_run_group_tests(tests, rig_start, rig_stop);
}
