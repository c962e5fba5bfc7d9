# The page's files are compiled in, as lists of bytes. Its scripts run in this order.
PAGE_JS = \
	tools/emprof/page/base.js tools/emprof/page/address.js tools/emprof/page/summary.js \
	tools/emprof/page/search.js tools/emprof/page/views.js tools/emprof/page/rows.js \
	tools/emprof/page/table.js tools/emprof/page/timeline.js tools/emprof/page/graph.js \
	tools/emprof/page/flow.js tools/emprof/page/calls.js tools/emprof/page/events.js \
	tools/emprof/page/method.js tools/emprof/page/groups.js tools/emprof/page/main.js
PAGE_BYTES = \
	tools/emprof/page/markup.inc tools/emprof/page/style.inc tools/emprof/page/script.inc
EXTRA_DIST += tools/emprof/page/page.html tools/emprof/page/page.css \
	tools/emprof/page/data.d.ts $(PAGE_JS)
BUILT_SOURCES += $(PAGE_BYTES)
CLEANFILES += $(PAGE_BYTES)

tools/emprof/page/markup.inc: tools/emprof/page/page.html
tools/emprof/page/style.inc: tools/emprof/page/page.css
tools/emprof/page/script.inc: $(PAGE_JS)
$(PAGE_BYTES):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && od -An -v -tu1 $^ | sed 's/[0-9][0-9]*/&,/g' >$@
