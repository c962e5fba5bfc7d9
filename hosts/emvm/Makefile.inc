EMVM_LIBRARY = \
	hosts/emvm/library/java/lang/ClassLoaderOverlay.java \
	hosts/emvm/library/java/lang/ClassOverlay.java \
	hosts/emvm/library/java/lang/SystemOverlay.java \
	hosts/emvm/library/java/lang/TerminatorOverlay.java \
	hosts/emvm/library/java/lang/invoke/MethodHandles.java \
	hosts/emvm/library/java/lang/invoke/VarHandle.java \
	hosts/emvm/library/java/lang/reflect/ArrayOverlay.java \
	hosts/emvm/library/java/util/ServiceLoaderOverlay.java \
	hosts/emvm/library/jdk/internal/emvm/Code.java \
	hosts/emvm/library/jdk/internal/emvm/Concatenation.java \
	hosts/emvm/library/jdk/internal/emvm/JarManifest.java \
	hosts/emvm/library/jdk/internal/emvm/Lambdas.java \
	hosts/emvm/library/jdk/internal/emvm/Linker.java \
	hosts/emvm/library/jdk/internal/emvm/Member.java \
	hosts/emvm/library/jdk/internal/emvm/PathLoader.java \
	hosts/emvm/library/jdk/internal/emvm/Records.java \
	hosts/emvm/library/jdk/internal/emvm/Unsupported.java \
	hosts/emvm/library/jdk/internal/emvm/VarHandleCalls.java \
	hosts/emvm/library/jdk/internal/loader/BootLoader.java \
	hosts/emvm/library/jdk/internal/loader/ClassLoaders.java \
	hosts/emvm/library/jdk/internal/util/SystemPropsOverlay.java
EXTRA_DIST += $(EMVM_LIBRARY)

if BUILD_EMVM
bin_PROGRAMS += emvm
dist_man_MANS += hosts/emvm/emvm.1
emvm_SOURCES = \
	hosts/emvm/boot.c hosts/emvm/boot.h hosts/emvm/call_site.c hosts/emvm/call_site.h \
	hosts/emvm/class.c hosts/emvm/class.h hosts/emvm/class_file.h hosts/emvm/class_path.c \
	hosts/emvm/class_path.h hosts/emvm/collector.h hosts/emvm/descriptor.c \
	hosts/emvm/descriptor.h hosts/emvm/heap.c hosts/emvm/heap.h hosts/emvm/initialize.c \
	hosts/emvm/interpreter.h hosts/emvm/interpreter/arithmetic.h hosts/emvm/interpreter/emit.c \
	hosts/emvm/interpreter/emit.h hosts/emvm/interpreter/execute.c \
	hosts/emvm/interpreter/invoke.c hosts/emvm/interpreter/program.h \
	hosts/emvm/interpreter/quicken.c hosts/emvm/interpreter/select.c \
	hosts/emvm/interpreter/translate.c hosts/emvm/java.c hosts/emvm/java.h hosts/emvm/link.c \
	hosts/emvm/load.c hosts/emvm/loader.c hosts/emvm/loader.h hosts/emvm/main.c \
	hosts/emvm/manager.c hosts/emvm/manager.h hosts/emvm/memory.h hosts/emvm/monitor.c \
	hosts/emvm/monitor.h hosts/emvm/natives/array.c hosts/emvm/natives/bind.c \
	hosts/emvm/natives/class.c hosts/emvm/natives/io.c hosts/emvm/natives/loader.c \
	hosts/emvm/natives/math.c hosts/emvm/natives/natives.h hosts/emvm/natives/reference.c \
	hosts/emvm/natives/reflect.c hosts/emvm/natives/system.c hosts/emvm/natives/trace.c \
	hosts/emvm/natives/unsafe.c hosts/emvm/natives/zlib.c hosts/emvm/object.h \
	hosts/emvm/options.c hosts/emvm/options.h hosts/emvm/resolve.c hosts/emvm/resolve.h \
	hosts/emvm/signals.c hosts/emvm/signals.h hosts/emvm/text.c hosts/emvm/text.h \
	hosts/emvm/thread.c hosts/emvm/thread.h hosts/emvm/throw.c hosts/emvm/throw.h \
	hosts/emvm/vm.h
emvm_SOURCES += $(EMVM_QUICK_FILES)

emvm_CPPFLAGS = $(AM_CPPFLAGS) $(EMVM_CFLAGS) -DEMVM_JAVA_HOME='"$(EMVM_JAVA_HOME)"'
if !BUILD_JIT
emvm_CPPFLAGS += -DWITHOUT_COMPILERS
endif
# The interpreter needs GNU C's computed gotos, and Java's memory has no fixed types.
emvm_CFLAGS = $(AM_CFLAGS) -std=gnu11 -Wno-pedantic -fno-strict-aliasing -fno-math-errno \
	-ffp-contract=off
# The compilers' plug-in calls the VM's functions.
emvm_LDFLAGS = -export-dynamic
emvm_LDADD = libclassfile.la libem.la $(EMVM_LIBS) -lm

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
