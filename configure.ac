AC_INIT([libem], [1.0.0])
AC_CONFIG_SRCDIR([jit_intf/em/em.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects nostdinc tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT
PKG_PROG_PKG_CONFIG

# The library needs these three.
PKG_CHECK_MODULES([APR], [apr-1 >= 1.6])
PKG_CHECK_MODULES([LOG4C], [log4c >= 1.2.4])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11])
AC_SEARCH_LIBS([dlopen], [dl])

# A part whose dependencies are missing is left out, and the summary says why.
AC_ARG_ENABLE([hosts],
  [AS_HELP_STRING([--disable-hosts], [build only the library and emprof])], [], [enable_hosts=yes])
AC_ARG_ENABLE([standalone-agent],
  [AS_HELP_STRING([--disable-standalone-agent], [link the OpenJDK agent to shared libraries])])
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AC_ARG_ENABLE([debug], [AS_HELP_STRING([--enable-debug], [assert the invariants of the library])])
AS_IF([test "$enable_debug" = yes], [AC_DEFINE([EM_DEBUG], [1], [Assert invariants.])])
AC_ARG_VAR([JAVA_HOME], [the JDK, 17 or later, whose headers the agent is built with])
AC_ARG_VAR([EMVM_JAVA_HOME], [the JDK 17 whose class library emvm runs])
AC_ARG_VAR([LLVM_CONFIG], [llvm-config of LLVM 16 or later])
AC_ARG_VAR([PG_CONFIG], [pg_config of PostgreSQL 15 to 18])

postgres=yes agent=yes emvm=yes jit=yes tests=yes
AS_IF([test "$enable_hosts" = no], [
  agent="no (--disable-hosts)" emvm=$agent jit=$agent postgres=$agent
], [
  AC_PATH_PROG([JAVAC], [javac])
  AS_IF([test -z "$JAVA_HOME" && test -n "$JAVAC"],
    [JAVA_HOME=`readlink -f "$JAVAC" | sed 's|/bin/javac$||'`])
  AS_IF([test -f "$JAVA_HOME/include/jvmti.h"], [], [agent="no (needs a JDK; set JAVA_HOME)"])

  for home in "$JAVA_HOME" /usr/lib/jvm/*; do
    AS_IF([test -z "$EMVM_JAVA_HOME" && test -x "$home/bin/javac" &&
           grep -qs '^JAVA_VERSION="17' "$home/release"], [EMVM_JAVA_HOME=`readlink -f "$home"`])
  done
  AS_IF([test -n "$EMVM_JAVA_HOME"], [], [emvm="no (needs JDK 17, which conda-forge has too; set EMVM_JAVA_HOME)"])
  PKG_CHECK_MODULES([EMVM], [bdw-gc libffi], [], [emvm="no (needs bdw-gc and libffi)"])

  AC_PATH_PROGS([LLVM_CONFIG], [llvm-config-19 llvm-config-18 llvm-config-17 llvm-config-16 llvm-config])
  AS_IF([test -n "$LLVM_CONFIG" && test "`$LLVM_CONFIG --version | cut -d. -f1`" -ge 16 &&
         test -f "`$LLVM_CONFIG --includedir`/llvm-c/Orc.h"], [
    LLVM_CFLAGS="-isystem `$LLVM_CONFIG --includedir`"
    LLVM_LIBS="`$LLVM_CONFIG --ldflags` `$LLVM_CONFIG --link-shared --libs`"
  ], [jit="no (needs LLVM 16 or later; set LLVM_CONFIG)"])
  AS_IF([test "$emvm" = yes], [], [jit="no (needs emvm)"])

  AC_PATH_PROG([PG_CONFIG], [pg_config], [],
    [`ls -dr /usr/lib/postgresql/1[[5-8]]/bin 2>/dev/null | tr '\n' "$PATH_SEPARATOR"`$PATH])
  AS_IF([test -n "$PG_CONFIG" && postgres_headers=`$PG_CONFIG --includedir-server` &&
         test -f "$postgres_headers/jit/jit.h" &&
         grep -qs 'define PG_MAJORVERSION "1[[5-8]]"' "$postgres_headers/pg_config.h"], [
    AC_SUBST([POSTGRES_CFLAGS], ["-isystem $postgres_headers"])
    AC_SUBST([POSTGRES_SHAREDIR], [`$PG_CONFIG --sharedir`])
    AC_SUBST([POSTGRES_LIBDIR], [`$PG_CONFIG --pkglibdir`])
  ], [postgres="no (needs the server headers of PostgreSQL 15 to 18; set PG_CONFIG)"])
])

# The agent holds its libraries, if their archives can go into a shared object. The flags are given
# with -Wl, or libtool would choose the shared libraries.
standalone=$agent
AS_IF([test "$agent" != yes], [], [test "$enable_standalone_agent" = no], [
  standalone="no (--disable-standalone-agent)"
], [
  AC_MSG_CHECKING([whether the agent can hold its libraries])
  STANDALONE_LDFLAGS="`$PKG_CONFIG --libs-only-L apr-1 log4c jansson` \
    -Wl,--wrap=stdin,--wrap=stdout,--wrap=stderr,--exclude-libs=ALL \
    -Wl,-l:libapr-1.a,-l:liblog4c.a,-l:libjansson.a,-l:libexpat.a"
  saved_CFLAGS=$CFLAGS saved_LIBS=$LIBS
  CFLAGS="$CFLAGS -fPIC -shared -pthread -I$srcdir"
  LIBS="-Wl,-z,defs,-z,text,-u,apr_initialize,-u,log4c_load,-u,json_loads $STANDALONE_LDFLAGS $LIBS"
  AC_LINK_IFELSE([AC_LANG_SOURCE([[#include "hosts/openjdk/standalone/streams.c"]])], [],
    [standalone="no (needs static APR, log4c, Jansson and Expat)"])
  CFLAGS=$saved_CFLAGS LIBS=$saved_LIBS
  AC_MSG_RESULT([$standalone])
])

# emprof opens libzip, by this name, only when it reads a jar.
PKG_CHECK_MODULES([ZIP], [libzip], [
  zip_folder=`$PKG_CONFIG --variable=libdir libzip`
  zip_name=`$OBJDUMP -p "$zip_folder/libzip.so" | sed -n 's/^ *SONAME *//p'`
], [zip_name=])
AS_IF([test -n "$zip_name"], [emprof=yes ZIP_CFLAGS="$ZIP_CFLAGS -DLIBZIP='\"$zip_name\"'"],
  [emprof="yes, but reads no jars (needs libzip)"])
PKG_CHECK_MODULES([CUNIT], [cunit], [], [tests="no (needs CUnit)"])

AC_SUBST([JNI_CFLAGS], ['-isystem "$(JAVA_HOME)/include" -isystem "$(JAVA_HOME)/include/linux"'])
AC_SUBST([STANDALONE_LDFLAGS])
AC_SUBST([LLVM_CFLAGS])
AC_SUBST([LLVM_LIBS])
AC_SUBST([WERROR], [`test "$enable_werror" = yes && echo -Werror`])
AM_CONDITIONAL([BUILD_AGENT], [test "$agent" = yes])
AM_CONDITIONAL([STANDALONE_AGENT], [test "$standalone" = yes])
AM_CONDITIONAL([BUILD_EMVM], [test "$emvm" = yes])
AM_CONDITIONAL([BUILD_JIT], [test "$jit" = yes])
AM_CONDITIONAL([BUILD_POSTGRES], [test "$postgres" = yes])
AM_CONDITIONAL([BUILD_TESTS], [test "$tests" = yes])

AC_CONFIG_FILES([Makefile libem.pc])
AC_OUTPUT

AC_MSG_NOTICE([libem $PACKAGE_VERSION, for $prefix
  library and emprof   $emprof
  OpenJDK agent        $agent
  standalone agent     $standalone
  emvm                 $emvm
  emvm's compilers     $jit
  PostgreSQL provider  $postgres
  unit tests           $tests])
