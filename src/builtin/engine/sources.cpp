/* Compiling source text, and finding places in the user's files. */
#include "engine/adapter.hpp"
#include "engine/versions.hpp"

#include <js/CompilationAndEvaluation.h>
#include <js/Exception.h>
#include <js/Object.h>
#include <js/SourceText.h>
#include <js/Stack.h>

namespace {

using Text = JS::SourceText<mozilla::Utf8Unit>;

/* The runtime's own calls never pile up higher than this above the user's. */
constexpr uint32_t MAX_RUNTIME_FRAMES = 24;
constexpr uint32_t MAX_WALKED_FRAMES = 128;

/* Left to itself, the engine compiles a function at its first call, where no hook can tell that
 * time from the script's. */
void set_options(JS::CompileOptions &options, const char *name) {
    options.setFileAndLine(name, 1).setForceFullParse();
}

JSScript *compile_again(Engine *engine, const JS::CallArgs &args) {
    OwnWork own(engine);
    ValueScope scope(engine);
    size_t len = 0;
    const char *name = engine_to_string(engine, engine->keep(values_reserved(args, 0)), nullptr);
    const char *bytes = engine_to_string(engine, engine->keep(values_reserved(args, 1)), &len);
    JS::CompileOptions options(engine->cx);
    set_options(options, name);
    Text text;
    return text.init(engine->cx, bytes, len, JS::SourceOwnership::Borrowed)
               ? JS::Compile(engine->cx, options, text)
               : nullptr;
}

/* A script is no value, so the function that runs it keeps its text and compiles it anew. */
bool run_script(JSContext *cx, unsigned count, JS::Value *stack) {
    JS::CallArgs args = JS::CallArgsFromVp(count, stack);
    JS::RootedScript script(cx, compile_again(Engine::of(cx), args));
    return script && JS_ExecuteScript(cx, script, args.rval());
}

JSObject *compile_script(Engine *engine, const EngineSource *source,
                         const JS::CompileOptions &options, Text &text) {
    if (!JS::Compile(engine->cx, options, text))
        return nullptr;
    JS::RootedValue name(engine->cx, engine->at(engine_string(engine, source->name)));
    JS::RootedValue copy(engine->cx,
                         engine->at(engine_string_bytes(engine, source->text, source->len)));
    return values_new_native(engine, run_script, "script", 0, name, copy);
}

/* From UTF-16, because SpiderMonkey 102 takes a function's UTF-8 body for Latin-1. */
JSObject *compile_commonjs(Engine *engine, const EngineSource *source,
                           JS::CompileOptions &options) {
    static const char *const names[] = {"exports", "require", "module", "__filename", "__dirname"};
    JSContext *cx = engine->cx;
    size_t units = 0;
    JS::UniqueTwoByteChars wide = values_widen(cx, source->text, source->len, &units);
    JS::SourceText<char16_t> text;
    if (!wide || !text.init(cx, std::move(wide), units))
        return nullptr;
    JS::RootedObjectVector no_scopes(cx);
    options.setLine(0); /* the function's head takes a line */
    JSFunction *function =
        JS::CompileFunction(cx, no_scopes, options, COMMONJS_NAME, COUNT_OF(names), names, text);
    return function ? JS_GetFunctionObject(function) : nullptr;
}

JSObject *compile_module(Engine *engine, const JS::CompileOptions &options, Text &text,
                         const char *name) {
    JS::RootedObject module(engine->cx, JS::CompileModule(engine->cx, options, text));
    if (module) {
        EngineValue key = engine_string(engine, name);
        JS::SetModulePrivate(module, engine->at(key));
    }
    return module;
}

/* Versions of the engine disagree on where the columns of a SyntaxError start. */
void number_columns_from_one(Engine *engine) {
    JSContext *cx = engine->cx;
    JS::RootedObject error(cx, engine->object_at(engine_catch(engine)));
    if (!error)
        return;
    if (const JSErrorReport *report = JS_ErrorFromException(cx, error))
        engine->must(
            JS_DefineProperty(cx, error, "columnNumber", versions::report_column(*report), 0));
    JS::RootedValue thrown(cx, JS::ObjectValue(*error));
    JS_SetPendingException(cx, thrown);
}

EngineSite user_site(Engine *engine, JS::HandleObject frame) {
    JSContext *cx = engine->cx;
    JS::RootedString file(cx);
    JS::GetSavedFrameSource(cx, nullptr, frame, &file);
    const char *name = engine_to_string(engine, engine->keep(JS::StringValue(file)), nullptr);
    EngineSite site = {sources_user_file(engine, name), 0, 0};
    if (site.file) {
        JS::GetSavedFrameLine(cx, nullptr, frame, &site.line);
        site.column = versions::saved_frame_column(cx, frame);
    }
    return site;
}

EngineSite first_user_site(Engine *engine, JSObject *stack) {
    JSContext *cx = engine->cx;
    ValueScope scope(engine);
    JS::RootedObject frame(cx, stack);
    for (; frame; JS::GetSavedFrameParent(cx, nullptr, frame, &frame))
        if (EngineSite site = user_site(engine, frame); site.file)
            return site;
    return {};
}

/* The engine makes up a name for a function that has none: "outer/<" for one that is passed on in
 * `outer`, and "outer/a.b" for one that is assigned there. */
const char *frame_name(Engine *engine, JS::HandleObject frame) {
    JS::RootedString shown(engine->cx);
    JS::GetSavedFrameFunctionDisplayName(engine->cx, nullptr, frame, &shown);
    const char *name =
        shown ? engine_to_string(engine, engine->keep(JS::StringValue(shown)), nullptr) : "";
    std::string_view text = name;
    if (text == COMMONJS_NAME)
        return nullptr;
    return text.empty() || text.back() == '<' ? "" : name + (text.rfind('/') + 1);
}

/* The function that a value is, or is bound to; or NULL. */
JSFunction *target_of(const Engine *engine, EngineValue function) {
    JSObject *object = engine->object_at(function);
    while (JSObject *target = object ? versions::bound_target(object) : nullptr)
        object = target;
    return object && JS_ObjectIsFunction(object) ? JS_GetObjectFunction(object) : nullptr;
}

} // namespace

uint32_t sources_user_file(const Engine *engine, const char *name) {
    auto found = engine->user_files.find(std::string_view(name ? name : ""));
    return found == engine->user_files.end() ? 0 : found->second;
}

EngineValue engine_compile(Engine *engine, const EngineSource *source, EngineForm form) {
    if (source->id)
        engine->user_files[source->name] = source->id;
    JS::CompileOptions options(engine->cx);
    set_options(options, source->name);
    Text text;
    if (!text.init(engine->cx, source->text, source->len, JS::SourceOwnership::Borrowed))
        return ENGINE_THROWN;
    JSObject *compiled = form == ENGINE_SCRIPT ? compile_script(engine, source, options, text)
                         : form == ENGINE_COMMONJS
                             ? compile_commonjs(engine, source, options)
                             : compile_module(engine, options, text, source->name);
    if (!compiled)
        number_columns_from_one(engine);
    EngineValue result = engine->keep(compiled);
    if (result != ENGINE_THROWN && source->id)
        watch_mend_source(engine, source);
    return result;
}

EngineSite engine_current_site(Engine *engine) {
    OwnWork own(engine);
    JSContext *cx = engine->cx;
    JS::AutoFilename file;
    EngineSite site = {};
    if (!versions::describe_caller(cx, &file, &site.line, &site.column))
        return {};
    site.file = sources_user_file(engine, file.get());
    if (site.file)
        return site;

    JS::AutoSaveExceptionState saved(cx);
    JS::RootedObject stack(cx);
    if (!JS::CaptureCurrentStack(cx, &stack, JS::StackCapture(JS::MaxFrames(MAX_RUNTIME_FRAMES))))
        JS_ClearPendingException(cx);
    return first_user_site(engine, stack);
}

void engine_walk_stack(Engine *engine, bool below_top, EngineVisitor *visit, void *context) {
    JSContext *cx = engine->cx;
    ValueScope scope(engine);
    JS::AutoSaveExceptionState saved(cx);
    JS::RootedObject frame(cx);
    if (!JS::CaptureCurrentStack(cx, &frame, JS::StackCapture(JS::MaxFrames(MAX_WALKED_FRAMES))))
        JS_ClearPendingException(cx);
    if (frame && below_top)
        JS::GetSavedFrameParent(cx, nullptr, frame, &frame);
    for (; frame; JS::GetSavedFrameParent(cx, nullptr, frame, &frame)) {
        EngineSite site = user_site(engine, frame);
        if (site.file && !visit(context, frame_name(engine, frame), site))
            break;
    }
}

bool sources_called_by_user(Engine *engine) {
    JS::AutoFilename file;
    return JS::DescribeScriptedCaller(engine->cx, &file) && sources_user_file(engine, file.get());
}

Origin sources_origin(Engine *engine) {
    struct Search {
        Origin origin;
        bool wants_top;
    } search = {{}, sources_called_by_user(engine)};
    auto visit = [](void *context, const char *name, EngineSite site) {
        auto &[origin, wants_top] = *static_cast<Search *>(context);
        (wants_top ? origin.name : origin.caller) = name ? name : "";
        (wants_top ? origin.site : origin.caller_site) = site;
        return std::exchange(wants_top, false);
    };
    engine_walk_stack(engine, false, visit, &search);
    return search.origin;
}

EngineSite engine_exception_site(Engine *engine) {
    JS::ExceptionStack thrown(engine->cx);
    if (!JS_IsExceptionPending(engine->cx) || !JS::GetPendingExceptionStack(engine->cx, &thrown))
        return {};
    return first_user_site(engine, thrown.stack());
}

EngineSite engine_error_site(Engine *engine, EngineValue error) {
    JS::RootedObject object(engine->cx, engine->object_at(error));
    return first_user_site(engine, object ? JS::ExceptionStackOrNull(object) : nullptr);
}

EngineSite engine_function_site(Engine *engine, EngineValue function) {
    JS::RootedFunction target(engine->cx, target_of(engine, function));
    JSScript *script = target ? JS_GetFunctionScript(engine->cx, target) : nullptr;
    uint32_t file = script ? sources_user_file(engine, JS_GetScriptFilename(script)) : 0;
    return file ? EngineSite{file, JS_GetScriptBaseLineNumber(engine->cx, script), 1}
                : EngineSite{};
}

uint32_t engine_function_excerpt(Engine *engine, EngineValue function) {
    JSContext *cx = engine->cx;
    JS::RootedFunction target(cx, target_of(engine, function));
    JS::RootedScript script(cx, target ? JS_GetFunctionScript(cx, target) : nullptr);
    if (!script || !sources_user_file(engine, JS_GetScriptFilename(script)))
        return 0;
    uint32_t collections = JS_GetGCParameter(cx, JSGC_MAJOR_GC_NUMBER);
    if (std::exchange(engine->excerpts_since, collections) != collections)
        engine->excerpts.clear();
    if (auto found = engine->excerpts.find(script); found != engine->excerpts.end())
        return found->second;

    OwnWork own(engine);
    ValueScope scope(engine);
    JS::Value source = JS::StringValue(engine->must(JS_DecompileFunction(cx, target)));
    size_t len = 0;
    const char *text = engine_to_string(engine, engine->keep(source), &len);
    return engine->excerpts[script] = engine->host.excerpt(engine->host.context, text, len);
}
