EMVM_LIBRARY = \
	hosts/emvm/jdk/library/jdk/internal/emvm/Code.java \
	hosts/emvm/jdk/library/jdk/internal/emvm/Concatenation.java \
	hosts/emvm/jdk/library/jdk/internal/emvm/Failures.java \
	hosts/emvm/jdk/library/jdk/internal/emvm/Lambdas.java \
	hosts/emvm/jdk/library/jdk/internal/emvm/Linker.java \
	hosts/emvm/jdk/library/jdk/internal/emvm/Member.java \
	hosts/emvm/jdk/library/jdk/internal/emvm/Records.java
EXTRA_DIST += $(EMVM_LIBRARY) hosts/emvm/libjvm.map

if BUILD_EMVM
EMVM_CPPFLAGS = $(AM_CPPFLAGS) -DEMVM_JAVA_HOME='"$(EMVM_JAVA_HOME)"'
if !BUILD_JIT
EMVM_CPPFLAGS += -DWITHOUT_COMPILERS
endif

bin_PROGRAMS += emvm
dist_man_MANS += hosts/emvm/main/emvm.1
emvm_SOURCES = hosts/emvm/main/emvm.c
emvm_CPPFLAGS = $(EMVM_CPPFLAGS)

pkglib_LTLIBRARIES += libjvm.la
libjvm_la_SOURCES = \
	hosts/emvm/base/descriptor.c hosts/emvm/base/descriptor.h hosts/emvm/base/fatal.c \
	hosts/emvm/base/fatal.h hosts/emvm/base/gc.c hosts/emvm/base/gc.h hosts/emvm/base/limits.c \
	hosts/emvm/base/limits.h hosts/emvm/base/memory.h hosts/emvm/base/options.c \
	hosts/emvm/base/options.h hosts/emvm/base/pool.h hosts/emvm/base/shared.h \
	hosts/emvm/base/table.c hosts/emvm/base/table.h \
	hosts/emvm/runtime/bag.c hosts/emvm/runtime/bag.h hosts/emvm/runtime/boxes.c \
	hosts/emvm/runtime/boxes.h hosts/emvm/runtime/class.c hosts/emvm/runtime/class.h \
	hosts/emvm/runtime/heap.c hosts/emvm/runtime/heap.h hosts/emvm/runtime/java.c \
	hosts/emvm/runtime/java.h hosts/emvm/runtime/loader.c hosts/emvm/runtime/loader.h \
	hosts/emvm/runtime/module.c hosts/emvm/runtime/module.h hosts/emvm/runtime/monitor.c \
	hosts/emvm/runtime/monitor.h hosts/emvm/runtime/object.h hosts/emvm/runtime/stack.c \
	hosts/emvm/runtime/stack.h hosts/emvm/runtime/text.c hosts/emvm/runtime/text.h \
	hosts/emvm/runtime/thread.c hosts/emvm/runtime/thread.h hosts/emvm/runtime/throw.c \
	hosts/emvm/runtime/throw.h hosts/emvm/runtime/vm.h \
	hosts/emvm/classes/access.c hosts/emvm/classes/access.h hosts/emvm/classes/attribute.c \
	hosts/emvm/classes/attribute.h hosts/emvm/classes/boot_path.c hosts/emvm/classes/boot_path.h \
	hosts/emvm/classes/call_site.c hosts/emvm/classes/call_site.h hosts/emvm/classes/direct_call.c \
	hosts/emvm/classes/handler.c hosts/emvm/classes/initialize.c hosts/emvm/classes/link.c \
	hosts/emvm/classes/load.c hosts/emvm/classes/load.h hosts/emvm/classes/method_handle.c \
	hosts/emvm/classes/method_handle.h hosts/emvm/classes/resolve.c hosts/emvm/classes/resolve.h \
	hosts/emvm/tiers/code.c hosts/emvm/tiers/code.h hosts/emvm/tiers/probes.c \
	hosts/emvm/tiers/probes.h \
	hosts/emvm/tiers/interpreter/arithmetic.h hosts/emvm/tiers/interpreter/emit.c \
	hosts/emvm/tiers/interpreter/emit.h hosts/emvm/tiers/interpreter/execute.c \
	hosts/emvm/tiers/interpreter/interpreter.h hosts/emvm/tiers/interpreter/invoke.c \
	hosts/emvm/tiers/interpreter/program.h hosts/emvm/tiers/interpreter/quicken.c \
	hosts/emvm/tiers/interpreter/select.c hosts/emvm/tiers/interpreter/translate.c \
	hosts/emvm/tiers/quick/arithmetic.c hosts/emvm/tiers/quick/body.h \
	hosts/emvm/tiers/quick/calls.c hosts/emvm/tiers/quick/control.c hosts/emvm/tiers/quick/frame.c \
	hosts/emvm/tiers/quick/objects.c hosts/emvm/tiers/quick/probes.c \
	hosts/emvm/tiers/quick/quick.c hosts/emvm/tiers/quick/quick.h hosts/emvm/tiers/quick/slow.c \
	hosts/emvm/tiers/quick/space.c hosts/emvm/tiers/quick/space.h hosts/emvm/tiers/quick/stubs.c \
	hosts/emvm/tiers/quick/stubs.h hosts/emvm/tiers/quick/trivial.c \
	hosts/emvm/tiers/quick/writer.c hosts/emvm/tiers/quick/writer.h hosts/emvm/tiers/quick/x86.c \
	hosts/emvm/tiers/quick/x86.h \
	hosts/emvm/tiers/binding/binding.h hosts/emvm/tiers/binding/first_run.c \
	hosts/emvm/tiers/binding/host.c hosts/emvm/tiers/binding/samples.c \
	hosts/emvm/tiers/binding/start.c hosts/emvm/tiers/binding/stop.c \
	hosts/emvm/jdk/natives/array.c hosts/emvm/jdk/natives/bind.c hosts/emvm/jdk/natives/class.c \
	hosts/emvm/jdk/natives/constants.c hosts/emvm/jdk/natives/invoke.c \
	hosts/emvm/jdk/natives/libraries.c hosts/emvm/jdk/natives/loader.c \
	hosts/emvm/jdk/natives/management.c hosts/emvm/jdk/natives/math.c \
	hosts/emvm/jdk/natives/member_name.c hosts/emvm/jdk/natives/module.c \
	hosts/emvm/jdk/natives/natives.h hosts/emvm/jdk/natives/reference.c \
	hosts/emvm/jdk/natives/reflect.c hosts/emvm/jdk/natives/security.c \
	hosts/emvm/jdk/natives/settings.c hosts/emvm/jdk/natives/system.c \
	hosts/emvm/jdk/natives/thread.c hosts/emvm/jdk/natives/trace.c hosts/emvm/jdk/natives/unsafe.c \
	hosts/emvm/jdk/natives/wait.c \
	hosts/emvm/jdk/jni/calls.c hosts/emvm/jdk/jni/classes.c hosts/emvm/jdk/jni/data.c \
	hosts/emvm/jdk/jni/functions.h hosts/emvm/jdk/jni/invocation.c hosts/emvm/jdk/jni/jni.h \
	hosts/emvm/jdk/jni/native.c hosts/emvm/jdk/jni/references.c \
	hosts/emvm/main/boot.c hosts/emvm/main/dump.c hosts/emvm/main/main.h hosts/emvm/main/signals.c \
	hosts/emvm/main/start.c

libjvm_la_CPPFLAGS = $(EMVM_CPPFLAGS) $(EMVM_CFLAGS) \
	-isystem "$(EMVM_JAVA_HOME)/include" -isystem "$(EMVM_JAVA_HOME)/include/linux"
# The interpreter needs GNU C's computed gotos, and Java's memory has no fixed types. Signal
# handlers read thread-local variables.
libjvm_la_CFLAGS = $(AM_CFLAGS) -std=gnu11 -Wno-pedantic -fno-strict-aliasing -fno-math-errno \
	-ffp-contract=off -fno-semantic-interposition -ftls-model=initial-exec
# The JDK's libraries ask for this name, and for this version of each symbol.
libjvm_la_LDFLAGS = -avoid-version -shared -Wl,--version-script=$(srcdir)/hosts/emvm/libjvm.map \
	-Wl,-Bsymbolic-functions -Wl,--no-undefined
libjvm_la_LIBADD = libclassfile.la libem.la $(EMVM_LIBS) -lm

# The linker is in here, so these classes themselves use no invokedynamic.
pkgdata_DATA += emvm.jar
CLEANFILES += emvm.jar
emvm.jar: $(EMVM_LIBRARY)
	$(AM_V_GEN)rm -rf emvm.classes && \
	"$(EMVM_JAVA_HOME)/bin/javac" -XDstringConcat=inline -XDignore.symbol.file -d emvm.classes \
		--patch-module java.base=$(srcdir)/hosts/emvm/jdk/library $^ && \
	"$(EMVM_JAVA_HOME)/bin/jar" --create --no-compress --file $@ -C emvm.classes . && \
	rm -rf emvm.classes
endif

if BUILD_JIT
# The plug-in calls the VM's functions that base/shared.h lists.
pkglib_LTLIBRARIES += libemjit.la
libemjit_la_CPPFLAGS = $(AM_CPPFLAGS) $(EMVM_CFLAGS) $(LLVM_CFLAGS)
libemjit_la_LDFLAGS = -module -avoid-version -shared -export-symbols-regex '^em_plugin_open$$' \
	-Wl,--no-undefined
libemjit_la_LIBADD = libjvm.la libem.la libclassfile.la $(LLVM_LIBS) -lm
libemjit_la_SOURCES = \
	hosts/emvm/tiers/optimizer/arithmetic.c hosts/emvm/tiers/optimizer/backend.c \
	hosts/emvm/tiers/optimizer/backend.h hosts/emvm/tiers/optimizer/calls.c \
	hosts/emvm/tiers/optimizer/control.c hosts/emvm/tiers/optimizer/exceptions.c \
	hosts/emvm/tiers/optimizer/exits.c hosts/emvm/tiers/optimizer/fields.c \
	hosts/emvm/tiers/optimizer/functions.c hosts/emvm/tiers/optimizer/inline.c \
	hosts/emvm/tiers/optimizer/intrinsics.c hosts/emvm/tiers/optimizer/ir.c \
	hosts/emvm/tiers/optimizer/ir.h hosts/emvm/tiers/optimizer/monitors.c \
	hosts/emvm/tiers/optimizer/objects.c hosts/emvm/tiers/optimizer/outline.c \
	hosts/emvm/tiers/optimizer/outline.h hosts/emvm/tiers/optimizer/plugin.c \
	hosts/emvm/tiers/optimizer/probes.c hosts/emvm/tiers/optimizer/probes.h \
	hosts/emvm/tiers/optimizer/runtime.c hosts/emvm/tiers/optimizer/runtime.h \
	hosts/emvm/tiers/optimizer/scope.c hosts/emvm/tiers/optimizer/scope.h \
	hosts/emvm/tiers/optimizer/translate.c hosts/emvm/tiers/optimizer/translate.h
endif
