/* precompile OUT.cpp: writes the definitions that precompiled.hpp declares. */
#include "../precompiled.hpp"

#include <fstream>

namespace {

constexpr size_t BYTES_PER_LINE = 32;

std::ofstream out;

bool write_source(JSContext *, JS::SelfHostedCache bytes) {
    out << "#include \"engine/precompiled.hpp\"\n"
        << "const size_t PRECOMPILED_BYTES = " << bytes.size() << ";\n"
        << "alignas(8) const unsigned char PRECOMPILED[] =\n\"" << std::oct;
    for (size_t at = 0; at < bytes.size(); at++)
        out << (at % BYTES_PER_LINE ? "\\" : "\"\n\"\\") << unsigned{bytes[at]};
    return static_cast<bool>(out << "\";\n" << std::flush);
}

} // namespace

int main(int argc, char **argv) {
    if (argc != 2 || !JS_Init())
        return 1;
    out.open(argv[1]);
    precompiled_set_stamp();
    JSContext *cx = JS_NewContext(JS::DefaultHeapMaxBytes);
    bool is_written = cx && JS::InitSelfHostedCode(cx, nullptr, write_source);
    if (cx)
        JS_DestroyContext(cx);
    JS_ShutDown();
    return is_written ? 0 : 1;
}
