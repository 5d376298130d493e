/* Parsing HTML, with Gumbo. js/browser/html.js describes the list of nodes that comes back. */
#include "runtime/binding.h"

#include <gumbo.h>

static void set_place(Engine *engine, EngineValue object, GumboSourcePosition place) {
    engine_set(engine, object, "line", engine_number(engine, place.line));
    engine_set(engine, object, "column", engine_number(engine, place.column));
}

static EngineValue describe_attributes(Engine *engine, const GumboVector *attributes) {
    EngineValue list = engine_array(engine);
    for (unsigned i = 0; i < attributes->length; i++) {
        const GumboAttribute *attribute = attributes->data[i];
        EngineValue each = engine_object(engine);
        engine_set(engine, each, "name", engine_string(engine, attribute->name));
        engine_set(engine, each, "value", engine_string(engine, attribute->value));
        set_place(engine, each, attribute->value_start);
        engine_push(engine, list, each);
    }
    return list;
}

static EngineValue describe_tag(Engine *engine, const GumboElement *element) {
    if (element->tag != GUMBO_TAG_UNKNOWN)
        return engine_string(engine, gumbo_normalized_tagname(element->tag));
    GumboStringPiece name = element->original_tag;
    gumbo_tag_from_original_text(&name);
    return engine_string_bytes(engine, name.data ? name.data : "", name.length);
}

static const GumboVector *children_of(const GumboNode *node) {
    bool is_element = node->type == GUMBO_NODE_ELEMENT || node->type == GUMBO_NODE_TEMPLATE;
    return is_element ? &node->v.element.children : NULL;
}

static void add_node(Engine *engine, EngineValue list, const GumboNode *node, unsigned depth) {
    EngineMark mark = engine_mark(engine);
    EngineValue each = engine_object(engine);
    engine_set(engine, each, "depth", engine_number(engine, depth));
    if (children_of(node)) {
        const GumboElement *element = &node->v.element;
        engine_set(engine, each, "tag", describe_tag(engine, element));
        engine_set(engine, each, "attributes", describe_attributes(engine, &element->attributes));
        set_place(engine, each, element->start_pos);
    } else {
        engine_set(engine, each, node->type == GUMBO_NODE_COMMENT ? "comment" : "text",
                   engine_string(engine, node->v.text.text));
        set_place(engine, each, node->v.text.start_pos);
    }
    engine_push(engine, list, each);
    engine_release(engine, mark);
}

/* The node after this one in the order of the text, or NULL. */
static const GumboNode *next_node(const GumboNode *node, unsigned *depth) {
    const GumboVector *children = children_of(node);
    if (children && children->length) {
        ++*depth;
        return children->data[0];
    }
    for (; *depth > 0; node = node->parent, --*depth) {
        const GumboVector *siblings = children_of(node->parent);
        if (node->index_within_parent + 1 < siblings->length)
            return siblings->data[node->index_within_parent + 1];
    }
    return NULL;
}

/* Takes the text, and for a fragment the tag of the element that it is to go in. */
static EngineValue parse(const EngineCall *call) {
    Engine *engine = call->engine;
    GumboOptions options = kGumboDefaultOptions;
    options.tab_stop = 1;
    options.max_errors = 0;
    if (!engine_is_nullish(engine, call->args[1]))
        options.fragment_context = gumbo_tag_enum(engine_to_string(engine, call->args[1], NULL));
    size_t len = 0;
    const char *text = engine_to_string(engine, call->args[0], &len);
    GumboOutput *output = gumbo_parse_with_options(&options, text, len);
    EngineValue list = engine_array(engine);
    unsigned depth = 0;
    for (const GumboNode *node = output->root; node; node = next_node(node, &depth))
        add_node(engine, list, node, depth);
    gumbo_destroy_output(&options, output);
    return list;
}

static const EngineFunction functions[] = {
    {"parse", parse},
    {0},
};

const Binding markup_binding = {.name = "markup", .functions = functions};
