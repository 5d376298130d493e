#include "ui/export/tables.h"

#include "base/mem.h"

#include <stdlib.h>

static Table table_new(void) {
    return (Table){mem_check(json_array()), mem_check(json_object())};
}

json_int_t tables_add(Table *table, json_t *row) {
    char *key = mem_check(json_dumps(row, JSON_COMPACT));
    json_t *index = json_object_get(table->indexes, key);
    if (!index) {
        index = json_integer((json_int_t)json_array_size(table->rows));
        json_object_set_new(table->indexes, key, index);
        json_array_append(table->rows, row);
    }
    json_decref(row);
    free(key);
    return json_integer_value(index);
}

static json_t *table_finish(Table *table) {
    json_decref(table->indexes);
    return table->rows;
}

void tables_init(Tables *tables) {
    *tables = (Tables){table_new(), table_new(), table_new()};
}

void tables_finish(Tables *tables, json_t *story) {
    json_object_set_new(story, "pieces", table_finish(&tables->pieces));
    json_object_set_new(story, "lines", table_finish(&tables->lines));
    json_object_set_new(story, "lists", table_finish(&tables->lists));
}

json_t *tables_piece(Tables *tables, json_t *content, Style style, bool arrives) {
    json_t *look = json_sprintf(
        "%s%s%s%s%s%s", theme_color(style.role)->name, style.flags & STYLE_BOLD ? " bold" : "",
        style.flags & STYLE_REVERSE ? " lit" : "", style.flags & STYLE_UNDERLINE ? " under" : "",
        style.flags & STYLE_ITALIC ? " italic" : "", arrives ? " arrives" : "");
    return json_integer(tables_add(&tables->pieces, json_pack("[oo]", content, look)));
}

json_t *tables_text(Tables *tables, const char *text, Style style) {
    return tables_piece(tables, json_string(text), style, false);
}
