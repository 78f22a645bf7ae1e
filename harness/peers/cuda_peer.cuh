/* What the modules for NVIDIA's libraries share. Those are large, so a module opens its library
 * only when the variant is opened. */
#pragma once

#include <assay/plugin.h>
#include <dlfcn.h>
#include <stdio.h>

#define TEXT_OF(tokens) #tokens
#define TEXT(macro) TEXT_OF(macro)
#define RELEASE_OF(name)                                                                           \
    TEXT(name##_VER_MAJOR) "." TEXT(name##_VER_MINOR) "." TEXT(name##_VER_PATCH)

/* cuBLAS's names are macros for those of the symbols. */
#define LOADED(function) reinterpret_cast<decltype(&function)>(dlsym(library, TEXT(function)))

static void *library;

/* NULL, or why not. */
static inline const char *load_library(const char *name)
{
    library = library ? library : dlopen(name, RTLD_NOW);
    return library ? nullptr : dlerror();
}

static inline assay_result give(assay_call *call, assay_result result, const char *note)
{
    snprintf(call->note, sizeof call->note, "%s", note);
    return result;
}
