#include "port/library.h"

#include "port/error.h"

#include <dlfcn.h>
#include <string.h>

/* apr_dso_load is always RTLD_GLOBAL, which is wrong for a plug-in that brings its own LLVM. */
em_status emi_library_open(const char *path, const char *symbol, void **library,
                           any_function *function, em_error *error)
{
    *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!*library)
        return FAIL(error, EM_ERROR_SYSTEM, "%s", dlerror());
    const void *address = dlsym(*library, symbol);
    if (!address) {
        dlclose(*library);
        *library = NULL;
        return FAIL(error, EM_ERROR_SYSTEM, "%s has no function %s", path, symbol);
    }
    memcpy(function, &address, sizeof address);
    return EM_OK;
}

void emi_library_close(void *library)
{
    if (library)
        dlclose(library);
}
