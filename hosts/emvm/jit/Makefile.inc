if BUILD_JIT
# The plug-in calls the VM's functions that shared.h lists.
pkglib_LTLIBRARIES += libemjit.la
libemjit_la_CPPFLAGS = $(AM_CPPFLAGS) $(LLVM_CFLAGS)
libemjit_la_LDFLAGS = -module -avoid-version -shared -export-symbols-regex '^em_plugin_open$$' \
	-Wl,--no-undefined
libemjit_la_LIBADD = libjvm.la libem.la libclassfile.la $(LLVM_LIBS) -lm
libemjit_la_SOURCES = \
	hosts/emvm/jit/arithmetic.c \
	hosts/emvm/jit/backend.c hosts/emvm/jit/backend.h \
	hosts/emvm/jit/calls.c \
	hosts/emvm/jit/control.c \
	hosts/emvm/jit/exceptions.c \
	hosts/emvm/jit/exits.c \
	hosts/emvm/jit/fields.c \
	hosts/emvm/jit/functions.c \
	hosts/emvm/jit/inline.c \
	hosts/emvm/jit/intrinsics.c \
	hosts/emvm/jit/ir.c hosts/emvm/jit/ir.h \
	hosts/emvm/jit/monitors.c \
	hosts/emvm/jit/objects.c \
	hosts/emvm/jit/outline.c hosts/emvm/jit/outline.h \
	hosts/emvm/jit/plugin.c \
	hosts/emvm/jit/probes.c hosts/emvm/jit/probes.h \
	hosts/emvm/jit/runtime.c hosts/emvm/jit/runtime.h \
	hosts/emvm/jit/scope.c hosts/emvm/jit/scope.h \
	hosts/emvm/jit/translate.c hosts/emvm/jit/translate.h
endif
