EXTRA_DIST += hosts/postgres/cluster.bash

if BUILD_POSTGRES
pkglib_LTLIBRARIES += emtier.la
emtier_la_CPPFLAGS = $(AM_CPPFLAGS) $(POSTGRES_CFLAGS)
# PostgreSQL's nodes are read through pointers to one another's types.
emtier_la_CFLAGS = $(AM_CFLAGS) -fno-strict-aliasing
emtier_la_LDFLAGS = -module -avoid-version -shared -export-symbols-regex '^(_PG_|Pg_magic_func$$)'
# libtool gives no run path for /usr/local/lib, where the loader finds nothing new until ldconfig runs.
emtier_la_LDFLAGS += -Wl,-rpath,$(libdir)
emtier_la_LIBADD = libem.la
emtier_la_SOURCES = \
	hosts/postgres/deferred.c hosts/postgres/describe.c hosts/postgres/emtier.h \
	hosts/postgres/expression.c hosts/postgres/manager.c hosts/postgres/provider.c \
	hosts/postgres/query.c hosts/postgres/settings.c hosts/postgres/stock.c \
	hosts/postgres/version.h

# The server looks for a provider only in its own folder.
install-postgres: install
	$(MKDIR_P) "$(DESTDIR)$(POSTGRES_LIBDIR)"
	$(INSTALL_DATA) "$(DESTDIR)$(pkglibdir)/emtier.so" "$(DESTDIR)$(POSTGRES_LIBDIR)"
else
install-postgres:
	@echo "configure left the PostgreSQL provider out; its summary says why" >&2; exit 1
endif
.PHONY: install-postgres
