/* Every call that differs between SpiderMonkey 102 and 128. */
#pragma once

#include <js/ContextOptions.h>
#include <js/Date.h>
#include <js/ErrorReport.h>
#include <js/GCAPI.h>
#include <js/Modules.h>
#include <js/Promise.h>
#include <js/SavedFrameAPI.h>
#include <jsapi.h>

namespace versions {

#if MOZJS_MAJOR_VERSION >= 128

/* What the engine calls the first column in the Debugger API. */
constexpr uint32_t FIRST_COLUMN = 1;
/* Whether an error in destructuring an async function's parameters wrongly reaches its caller. */
constexpr bool ASYNC_PARAMETERS_THROW = false;
/* Whether yield* in an async generator takes a microtask too many for each value. */
constexpr bool DELEGATION_AWAITS = false;

class JobQueue : public JS::JobQueue {
    bool isDrainingStopped() const override {
        return false;
    }
};

inline void configure_context(JSContext *cx) {
    JS::ContextOptionsRef(cx).setImportAttributes(true);
}

inline void configure_realm(JS::RealmOptions &options) {
    options.behaviors().setReduceTimerPrecisionCallerType(JS::RTPCallerTypeToken{0});
}

template <double (*now_us)(JSContext *)> void set_date_source() {
    JS::SetReduceMicrosecondTimePrecisionCallback(
        [](double, JS::RTPCallerTypeToken, JSContext *cx) { return now_us(cx); });
}

template <void (*tell)(JSContext *, JS::GCNurseryProgress)> bool watch_nursery(JSContext *cx) {
    return JS::AddGCNurseryCollectionCallback(
        cx,
        [](JSContext *its_cx, JS::GCNurseryProgress progress, JS::GCReason, void *) {
            tell(its_cx, progress);
        },
        nullptr);
}

inline bool describe_caller(JSContext *cx, JS::AutoFilename *file, uint32_t *line,
                            uint32_t *column) {
    JS::ColumnNumberOneOrigin number;
    bool found = JS::DescribeScriptedCaller(cx, file, line, &number);
    *column = number.oneOriginValue();
    return found;
}

inline uint32_t saved_frame_column(JSContext *cx, JS::HandleObject frame) {
    JS::TaggedColumnNumberOneOrigin number;
    JS::GetSavedFrameColumn(cx, nullptr, frame, &number);
    return number.oneOriginValue();
}

inline uint32_t report_column(const JSErrorReport &report) {
    return report.column.oneOriginValue();
}

inline bool link_module(JSContext *cx, JS::HandleObject module) {
    return JS::ModuleLink(cx, module);
}

/* NULL for anything but a bound function. */
inline JSObject *bound_target(JSObject *object) {
    return JS_ObjectIsBoundFunction(object) ? JS_GetBoundFunctionTarget(object) : nullptr;
}

#else

constexpr uint32_t FIRST_COLUMN = 0;
constexpr bool ASYNC_PARAMETERS_THROW = true;
constexpr bool DELEGATION_AWAITS = true;

using JobQueue = JS::JobQueue;

inline void configure_context(JSContext *) {
}

inline void configure_realm(JS::RealmOptions &options) {
    options.creationOptions().setWeakRefsEnabled(JS::WeakRefSpecifier::EnabledWithoutCleanupSome);
    /* Names the property that was read from undefined, as later versions do. */
    options.creationOptions().setPropertyErrorMessageFixEnabled(true);
}

template <double (*now_us)(JSContext *)> void set_date_source() {
    JS::SetReduceMicrosecondTimePrecisionCallback([](double, JSContext *cx) { return now_us(cx); });
}

template <void (*tell)(JSContext *, JS::GCNurseryProgress)> bool watch_nursery(JSContext *cx) {
    JS::SetGCNurseryCollectionCallback(cx, [](JSContext *its_cx, JS::GCNurseryProgress progress,
                                              JS::GCReason) { tell(its_cx, progress); });
    return true;
}

inline bool describe_caller(JSContext *cx, JS::AutoFilename *file, uint32_t *line,
                            uint32_t *column) {
    bool found = JS::DescribeScriptedCaller(cx, file, line, column);
    *column += 1;
    return found;
}

inline uint32_t saved_frame_column(JSContext *cx, JS::HandleObject frame) {
    uint32_t column = 0;
    JS::GetSavedFrameColumn(cx, nullptr, frame, &column);
    return column;
}

inline uint32_t report_column(const JSErrorReport &report) {
    return report.column + 1;
}

inline bool link_module(JSContext *cx, JS::HandleObject module) {
    return JS::ModuleInstantiate(cx, module);
}

inline JSObject *bound_target(JSObject *object) {
    JSFunction *function = JS_GetObjectFunction(object);
    return function ? JS_GetBoundFunctionTarget(function) : nullptr;
}

#endif

} // namespace versions
