EMVM_LIBRARY = \
	hosts/emvm/library/jdk/internal/emvm/Code.java \
	hosts/emvm/library/jdk/internal/emvm/Concatenation.java \
	hosts/emvm/library/jdk/internal/emvm/Failures.java \
	hosts/emvm/library/jdk/internal/emvm/Lambdas.java \
	hosts/emvm/library/jdk/internal/emvm/Linker.java \
	hosts/emvm/library/jdk/internal/emvm/Member.java \
	hosts/emvm/library/jdk/internal/emvm/Records.java
EXTRA_DIST += $(EMVM_LIBRARY) hosts/emvm/libjvm.map

if BUILD_EMVM
EMVM_CPPFLAGS = $(AM_CPPFLAGS) -DEMVM_JAVA_HOME='"$(EMVM_JAVA_HOME)"'
if !BUILD_JIT
EMVM_CPPFLAGS += -DWITHOUT_COMPILERS
endif

bin_PROGRAMS += emvm
dist_man_MANS += hosts/emvm/emvm.1
emvm_SOURCES = hosts/emvm/launcher/emvm.c
emvm_CPPFLAGS = $(EMVM_CPPFLAGS)

pkglib_LTLIBRARIES += libjvm.la
libjvm_la_SOURCES = \
	hosts/emvm/access.c hosts/emvm/access.h hosts/emvm/attribute.c hosts/emvm/attribute.h \
	hosts/emvm/boot.c hosts/emvm/boot.h hosts/emvm/boot_path.c hosts/emvm/boot_path.h \
	hosts/emvm/boxes.c hosts/emvm/boxes.h hosts/emvm/call_site.c hosts/emvm/call_site.h \
	hosts/emvm/class.c hosts/emvm/class.h hosts/emvm/class_file.h hosts/emvm/collector.h \
	hosts/emvm/descriptor.c hosts/emvm/descriptor.h hosts/emvm/direct_call.c hosts/emvm/heap.c \
	hosts/emvm/heap.h hosts/emvm/initialize.c hosts/emvm/interpreter.h \
	hosts/emvm/interpreter/arithmetic.h hosts/emvm/interpreter/emit.c \
	hosts/emvm/interpreter/emit.h hosts/emvm/interpreter/execute.c \
	hosts/emvm/interpreter/invoke.c hosts/emvm/interpreter/program.h \
	hosts/emvm/interpreter/quicken.c hosts/emvm/interpreter/select.c \
	hosts/emvm/interpreter/translate.c hosts/emvm/java.c hosts/emvm/java.h \
	hosts/emvm/jni/calls.c hosts/emvm/jni/classes.c hosts/emvm/jni/data.c \
	hosts/emvm/jni/functions.h hosts/emvm/jni/invocation.c hosts/emvm/jni/jni.h \
	hosts/emvm/jni/native.c hosts/emvm/jni/references.c hosts/emvm/link.c hosts/emvm/load.c \
	hosts/emvm/loader.c hosts/emvm/loader.h hosts/emvm/manager.c hosts/emvm/manager.h \
	hosts/emvm/memory.h hosts/emvm/method_handle.c hosts/emvm/method_handle.h \
	hosts/emvm/module.c hosts/emvm/module.h hosts/emvm/monitor.c hosts/emvm/monitor.h \
	hosts/emvm/natives/array.c hosts/emvm/natives/bind.c hosts/emvm/natives/class.c \
	hosts/emvm/natives/constants.c hosts/emvm/natives/invoke.c hosts/emvm/natives/libraries.c \
	hosts/emvm/natives/loader.c hosts/emvm/natives/management.c hosts/emvm/natives/math.c \
	hosts/emvm/natives/member_name.c hosts/emvm/natives/natives.h hosts/emvm/natives/reference.c \
	hosts/emvm/natives/reflect.c hosts/emvm/natives/security.c hosts/emvm/natives/settings.c \
	hosts/emvm/natives/system.c hosts/emvm/natives/trace.c hosts/emvm/natives/unsafe.c \
	hosts/emvm/natives/wait.c hosts/emvm/object.h hosts/emvm/options.c hosts/emvm/options.h \
	hosts/emvm/resolve.c hosts/emvm/resolve.h hosts/emvm/shared.h hosts/emvm/signals.c \
	hosts/emvm/signals.h hosts/emvm/stack.c hosts/emvm/stack.h hosts/emvm/table.c \
	hosts/emvm/table.h hosts/emvm/text.c hosts/emvm/text.h hosts/emvm/thread.c \
	hosts/emvm/thread.h hosts/emvm/throw.c hosts/emvm/throw.h hosts/emvm/vm.c hosts/emvm/vm.h
libjvm_la_SOURCES += $(EMVM_QUICK_FILES)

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
		--patch-module java.base=$(srcdir)/hosts/emvm/library $^ && \
	"$(EMVM_JAVA_HOME)/bin/jar" --create --no-compress --file $@ -C emvm.classes . && \
	rm -rf emvm.classes
endif
