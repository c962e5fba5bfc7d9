postgres_extension = hosts/postgres/emtier.control hosts/postgres/emtier--1.sql
EXTRA_DIST += hosts/postgres/cluster.bash $(postgres_extension)

if BUILD_POSTGRES
pkglib_LTLIBRARIES += emtier.la
emtier_la_CPPFLAGS = $(AM_CPPFLAGS) $(POSTGRES_CFLAGS)
# PostgreSQL's nodes are read through pointers to one another's types.
emtier_la_CFLAGS = $(AM_CFLAGS) -fno-strict-aliasing
emtier_la_LDFLAGS = -module -avoid-version -shared -export-symbols-regex '^(_PG_|Pg_magic_func$$|(pg_finfo_)?emtier_)'
# libtool gives no run path for /usr/local/lib, where the loader finds nothing new until ldconfig runs.
emtier_la_LDFLAGS += -Wl,-rpath,$(libdir)
emtier_la_LIBADD = libem.la
emtier_la_SOURCES = \
	hosts/postgres/deferred.c hosts/postgres/describe.c hosts/postgres/doze.c \
	hosts/postgres/driver.c hosts/postgres/emtier.h hosts/postgres/expression.c \
	hosts/postgres/horizon.c hosts/postgres/manager.c hosts/postgres/memory.c \
	hosts/postgres/memory.h hosts/postgres/progress.c hosts/postgres/provider.c \
	hosts/postgres/query.c hosts/postgres/seed.c hosts/postgres/settings.c \
	hosts/postgres/steps.c hosts/postgres/stock.c hosts/postgres/version.h hosts/postgres/view.c

# The server looks for a provider only in its own folder.
install-postgres: install
	$(MKDIR_P) "$(DESTDIR)$(POSTGRES_LIBDIR)" "$(DESTDIR)$(POSTGRES_SHAREDIR)/extension"
	$(INSTALL_DATA) "$(DESTDIR)$(pkglibdir)/emtier.so" "$(DESTDIR)$(POSTGRES_LIBDIR)"
	$(INSTALL_DATA) $(postgres_extension:%=$(srcdir)/%) "$(DESTDIR)$(POSTGRES_SHAREDIR)/extension"
else
install-postgres:
	@echo "configure left the PostgreSQL provider out; its summary says why" >&2; exit 1
endif
.PHONY: install-postgres
