/* A module calls the C library through slots that the loader fills. Writing to those needs no
 * LD_PRELOAD, which children would inherit, and reaches a libuv that is linked statically. */
#include "platform/intercept.h"

#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <unistd.h>

struct PlatformPoll {
    int set;
    struct epoll_event *events;
    int capacity;
    const sigset_t *blocked;
};

typedef void Function(void);

typedef struct {
    uintptr_t address; /* that it was found by */
    uintptr_t base;
    const Elf64_Phdr *headers;
    size_t header_count;
} Module;

const bool PLATFORM_INTERCEPTS = true;

static PlatformIntercepts chosen;

static int on_epoll_pwait(int set, struct epoll_event *events, int capacity, int timeout_ms,
                          const sigset_t *blocked) {
    return chosen.poll(&(PlatformPoll){set, events, capacity, blocked}, set, timeout_ms);
}

static int on_epoll_wait(int set, struct epoll_event *events, int capacity, int timeout_ms) {
    return on_epoll_pwait(set, events, capacity, timeout_ms, NULL);
}

int platform_poll(PlatformPoll *poll, int timeout_ms, PlatformPollFilter *filter, void *context) {
    int count = epoll_pwait(poll->set, poll->events, poll->capacity, timeout_ms, poll->blocked);
    if (count < 0 || !filter)
        return count;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        if (filter(context, poll->events[i].data.fd, poll->events[i].events & EPOLLOUT))
            poll->events[kept++] = poll->events[i];
    }
    return kept;
}

static void *at(uintptr_t address) {
    return (void *)address; // NOLINT(performance-no-int-to-ptr): ELF gives addresses as numbers
}

static const Elf64_Phdr *find_segment(const Module *module, Elf64_Word type, uintptr_t address) {
    for (size_t i = 0; i < module->header_count; i++) {
        const Elf64_Phdr *header = &module->headers[i];
        if (header->p_type == type &&
            (!address || address - (module->base + header->p_vaddr) < header->p_memsz))
            return header;
    }
    return NULL;
}

static int visit_module(struct dl_phdr_info *info, size_t size, void *data) {
    (void)size;
    Module *module = data;
    *module = (Module){module->address, info->dlpi_addr, info->dlpi_phdr, info->dlpi_phnum};
    return find_segment(module, PT_LOAD, module->address) != NULL;
}

static uintptr_t dynamic_value(const Module *module, Elf64_Sxword tag) {
    const Elf64_Phdr *segment = find_segment(module, PT_DYNAMIC, 0);
    const Elf64_Dyn *entry = segment ? at(module->base + segment->p_vaddr) : NULL;
    while (entry && entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry ? entry->d_un.d_val : 0;
}

/* glibc adds the module's base to these as it loads it; musl does not. */
static const void *dynamic_table(const Module *module, Elf64_Sxword tag) {
    uintptr_t value = dynamic_value(module, tag);
    return at(value && value < module->base ? value + module->base : value);
}

static bool write_slot(const Module *module, uintptr_t slot, Function *function) {
    uintptr_t page_bytes = (uintptr_t)sysconf(_SC_PAGESIZE);
    void *page = at(slot & ~(page_bytes - 1));
    /* The loader seals only the pages that this segment covers to their end. */
    bool is_sealed = find_segment(module, PT_GNU_RELRO, slot | (page_bytes - 1));
    if (is_sealed && mprotect(page, page_bytes, PROT_READ | PROT_WRITE) < 0)
        return false;
    __atomic_store_n((Function **)at(slot), function, __ATOMIC_RELEASE);
    if (is_sealed)
        mprotect(page, page_bytes, PROT_READ);
    return true;
}

static bool redirect(const Module *module, const char *name, Function *function) {
    static const Elf64_Sxword tables[][2] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
    const Elf64_Sym *symbols = dynamic_table(module, DT_SYMTAB);
    const char *names = dynamic_table(module, DT_STRTAB);
    bool found = false;
    for (size_t i = 0; symbols && names && i < sizeof tables / sizeof *tables; i++) {
        const Elf64_Rela *rows = dynamic_table(module, tables[i][0]);
        size_t count = rows ? dynamic_value(module, tables[i][1]) / sizeof *rows : 0;
        /* Those that name no symbol come first, and can be hundreds of thousands. */
        size_t first = tables[i][0] == DT_RELA ? dynamic_value(module, DT_RELACOUNT) : 0;
        for (size_t nth = first; nth < count; nth++) {
            if (strcmp(names + symbols[ELF64_R_SYM(rows[nth].r_info)].st_name, name) == 0)
                found |= write_slot(module, module->base + rows[nth].r_offset, function);
        }
    }
    return found;
}

const char *platform_intercept(const void *address, const PlatformIntercepts *intercepts) {
    Module module = {.address = (uintptr_t)address};
    chosen = *intercepts;
    if (!dl_iterate_phdr(visit_module, &module))
        return "any function";
    /* libuv before 1.45 has both. */
    redirect(&module, "epoll_wait", (Function *)on_epoll_wait);
    if (!redirect(&module, "epoll_pwait", (Function *)on_epoll_pwait))
        return "epoll_pwait";
    if (!redirect(&module, "waitpid", (Function *)chosen.wait))
        return "waitpid";
    if (!redirect(&module, "pthread_mutex_unlock", (Function *)chosen.unlock))
        return "pthread_mutex_unlock";
    return NULL;
}
