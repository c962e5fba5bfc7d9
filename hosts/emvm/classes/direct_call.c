/* The call sites for which emvm writes a class. */
#include "hosts/classfile/class.h"
#include "hosts/emvm/base/memory.h"
#include "hosts/emvm/classes/call_site.h"
#include "hosts/emvm/classes/load.h"
#include "hosts/emvm/runtime/java.h"
#include "hosts/emvm/runtime/text.h"

#include <inttypes.h>
#include <stdio.h>

/* A request tells the linker, all as text: the new class's name, the caller's, the site's name and
 * descriptor, the bootstrap method, and its arguments. A method handle takes four words. */
static void add_constant(struct words *request, struct class *pool, uint32_t index)
{
    const struct cf_constant *constant = &pool->file->constants[index];
    if (constant->tag == CF_STRING || constant->tag == CF_CLASS ||
        constant->tag == CF_METHOD_TYPE) {
        add_word(request, constant->text);
        return;
    }
    char number[sizeof "-2147483648"];
    snprintf(number, sizeof number, "%" PRId32,
             constant->tag == CF_METHOD_HANDLE ? constant->first : (int32_t)constant->bits);
    add_word(request, loader_copy_text(pool->loader, number));
    struct cf_reference member;
    if (constant->tag == CF_METHOD_HANDLE &&
        cf_reference_at(pool->file, constant->second, &member)) {
        add_word(request, member.class_name);
        add_word(request, member.name);
        add_word(request, member.descriptor);
    }
}

/* The name is the same in every run, so that a saved profile can refer to the class. */
static struct words start_request(struct class *pool, uint32_t index)
{
    const size_t size = strlen(pool->name) + sizeof "emvm/$$Lambda$65535";
    char *name = loader_allocate(pool->loader, size);
    snprintf(name, size, "emvm/%s$$Lambda$%" PRIu32, pool->name, index);
    struct cf_reference site = {0};
    cf_reference_at(pool->file, index, &site);
    struct words request = {0};
    add_word(&request, name);
    add_word(&request, pool->name);
    add_word(&request, site.name);
    add_word(&request, site.descriptor);
    return request;
}

static struct method *submit(struct thread *thread, struct class *pool, struct words *request)
{
    const value words = ref_value(string_array(thread, request->items, request->count));
    free(request->items);
    struct object *bytes =
        call_static(thread, OWN_PACKAGE "/Linker", "link", "([Ljava/lang/String;)[B", &words).ref;
    struct class *class =
        bytes ? loader_read_class(thread, pool->loader, NULL, ELEMENTS(bytes, uint8_t),
                                  (size_t)bytes->length, pool)
              : NULL;
    if (!class)
        return NULL;
    class->is_hidden = true;
    class->protection_domain = pool->protection_domain;
    if (!class_initialize(thread, class))
        return NULL;
    loader_keep(pool->loader, class->mirror);
    return &class->methods[0];
}

struct method *link_direct_call(struct thread *thread, struct class *pool, uint32_t index)
{
    struct cf_bootstrap bootstrap;
    cf_bootstrap_at(pool->file, pool->file->constants[index].first, &bootstrap);
    struct words request = start_request(pool, index);
    add_constant(&request, pool, bootstrap.method_handle);
    for (size_t i = 0; i < bootstrap.argument_count; i++)
        add_constant(&request, pool, cf_u2(bootstrap.arguments + 2 * i));
    return submit(thread, pool, &request);
}

bool is_direct_call(const struct cf_class *file, uint32_t index)
{
    static const struct {
        const char *class_name;
        uint32_t tags; /* of the arguments that Linker understands, as bits */
    } known[] = {
        {"java/lang/invoke/LambdaMetafactory",
         1 << CF_METHOD_TYPE | 1 << CF_METHOD_HANDLE | 1 << CF_INTEGER | 1 << CF_CLASS},
        {"java/lang/invoke/StringConcatFactory", 1 << CF_STRING},
        {"java/lang/runtime/ObjectMethods", 1 << CF_CLASS | 1 << CF_STRING | 1 << CF_METHOD_HANDLE},
    };
    struct cf_bootstrap bootstrap;
    struct cf_reference method;
    if (!cf_bootstrap_at(file, file->constants[index].first, &bootstrap) ||
        !cf_reference_at(file, file->constants[bootstrap.method_handle].second, &method))
        return false;
    uint32_t tags = 0;
    for (size_t i = 0; i < bootstrap.argument_count; i++)
        tags |= 1U << file->constants[cf_u2(bootstrap.arguments + 2 * i)].tag;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(method.class_name, known[i].class_name) == 0)
            return !(tags & ~known[i].tags);
    }
    return false;
}
