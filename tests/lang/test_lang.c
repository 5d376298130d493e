#include "base/wrap.h"
#include "lang/grammar.h"
#include "lang/locale.h"
#include "lang/stored.h"
#include "support/test.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

static void slots_are_filled_once_and_other_braces_stay(void **state) {
    (void)state;
    Buf out = {0};
    lang_add(&out, "{b} {a} () => {} {c} {count} {", {"a", "{b}"}, {"b", DURATION(1500)},
             {"count", NUMBER(-3)});
    assert_string_equal(out.data, "1.5 ms {b} () => {} {c} -3 {");
    buf_done(&out);
}

static void assert_list(const char *code, const char *expected) {
    Buf out = {0};
    lang_use(lang_find(code));
    lang_add_list(&out, (const char *[]){"a", "b", "c"}, 3);
    assert_string_equal(out.data, expected);
    buf_done(&out);
}

static void messages_come_from_the_language_in_use(void **state) {
    (void)state;
    assert_list("en", "a, b and c");
    assert_list("fr", "a, b et c");
    assert_string_equal(lang_space(), " ");
    assert_list("ja", "a、b、c");
    assert_string_equal(lang_space(), "");
    assert_string_equal(lang_text(""), "");
    assert_string_equal(lang_text("in no catalogue"), "in no catalogue");
    assert_string_equal(lang_text("context\004in no catalogue"), "in no catalogue");
}

static void assert_filled(const char *code, const char *text, const char *name,
                          const char *expected) {
    Buf out = {0};
    lang_use(lang_find(code));
    lang_add(&out, text, {"name", name});
    grammar_capitalise(&out);
    assert_string_equal(out.data, expected);
    buf_done(&out);
}

static void a_slot_agrees_with_the_words_around_it(void **state) {
    (void)state;
    assert_filled("es", "Antes de {name}", "el script", "Antes del script");
    assert_filled("es", "Desde {name}", "el script", "Desde el script");
    assert_filled("es", "Antes de {name} va", "el", "Antes de el va");
    assert_filled("fr", "Lors de {name}", "un tick", "Lors d'un tick");
    assert_filled("fr", "{name} attend", "l'événement", "L'événement attend");
    assert_filled("fr", "{name} attend", "lecture", "lecture attend");
    assert_filled("ja", "次に {name} が動く", "タイマー", "次にタイマーが動く");
    assert_filled("ja", "次に {name} が動く", "foo", "次に foo が動く");
    assert_filled("en", "次に {name} が動く", "タイマー", "次に タイマー が動く");
    assert_filled("en", "{name} ran", "the main script", "The main script ran");
}

static void assert_stored(const char *english, const char *expected) {
    Buf out = {0};
    assert_int_equal(stored_add(&out, english), strcmp(english, expected) != 0);
    assert_string_equal(buf_text(&out), expected);
    buf_done(&out);
}

static void stored_text_is_traced_back_to_its_message(void **state) {
    (void)state;
    lang_use(lang_find("es"));
    assert_stored("the thread pool finishes it ahead of 1 earlier request",
                  "el pool de hilos la termina antes que 1 petición anterior");
    assert_stored("the thread pool finishes it ahead of 2 earlier requests",
                  "el pool de hilos la termina antes que 2 peticiones anteriores");
    assert_stored("the built-in loop does not have the a option of b",
                  "el bucle integrado no tiene la opción a de b");
    assert_stored("its answer takes many ms longer", "its answer takes many ms longer");
    assert_stored("the module '", "the module '");
    assert_stored("the main script", "the main script");
    assert_stored("", "");
    lang_use(ENGLISH);
    assert_stored("the module 'a'", "the module 'a'");
}

static void set_locale(const char *language, const char *all, const char *lang) {
    setenv("LANGUAGE", language, 1);
    setenv("LC_ALL", all, 1);
    setenv("LANG", lang, 1);
    unsetenv("LC_MESSAGES");
    unsetenv("LC_CTYPE");
    setlocale(LC_CTYPE, "C");
}

static void the_locale_chooses_by_its_name(void **state) {
    (void)state;
    static const char *const cases[][4] = {
        {"", "", "", "en"},
        {"", "", "ja_JP.UTF-8", "ja"},
        {"", "C", "ja_JP.UTF-8", "en"},
        {"", "es_MX", "fr_FR", "es"},
        {"de:fr_CA:es", "C.UTF-8", "", "fr"},
        {"en:fr", "", "fr_FR", "en"},
        {"de:", "", "fr_FR@euro", "fr"},
        {"", "", "fry_NL", "en"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        set_locale(cases[i][0], cases[i][1], cases[i][2]);
        assert_string_equal(locale_language()->code, cases[i][3]);
    }
    setenv("LC_MESSAGES", "es", 1);
    assert_string_equal(locale_language()->code, "es");
}

static bool takes_utf8(const char *locale, const char *code) {
    set_locale("", "", locale);
    return locale_adopt(lang_find(code));
}

static void a_locale_that_is_not_installed_still_names_the_encoding(void **state) {
    (void)state;
    assert_true(takes_utf8("ja_XX.UTF-8", "ja"));
    assert_true(takes_utf8("xx_XX.utf8", "en"));
    assert_true(takes_utf8("C", "ja"));
    assert_false(takes_utf8("C", "en"));
    assert_false(takes_utf8("ja_XX.eucJP", "ja"));
    assert_true(locale_survives_ascii(lang_find("fr")));
    assert_false(locale_survives_ascii(lang_find("ja")));
}

static void assert_first_row(const char *line, size_t width_cols, const char *row) {
    assert_int_equal(wrap_row_bytes(line, strlen(line), width_cols), strlen(row));
}

static void rows_end_where_each_language_allows(void **state) {
    (void)state;
    assert_first_row("raise --max-events now", 14, "raise");
    assert_first_row("see a/b/c", 8, "see");
    assert_first_row("unbreakable", 4, "unbr");
    assert_first_row("la règle\u00a0: oui", 9, "la");
    assert_first_row("foo を実行します", 10, "foo を実行");
    assert_first_row("実行する。次へ", 8, "実行す");
    assert_first_row("実行（推定）", 6, "実行");
    assert_first_row("次はsetTimeoutです", 10, "次は");
    assert_first_row("日本", 1, "日");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slots_are_filled_once_and_other_braces_stay),
        cmocka_unit_test(messages_come_from_the_language_in_use),
        cmocka_unit_test(a_slot_agrees_with_the_words_around_it),
        cmocka_unit_test(stored_text_is_traced_back_to_its_message),
        cmocka_unit_test(the_locale_chooses_by_its_name),
        cmocka_unit_test(a_locale_that_is_not_installed_still_names_the_encoding),
        cmocka_unit_test(rows_end_where_each_language_allows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
