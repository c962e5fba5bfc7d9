/* Whatever the text, the reader gives a message or a configuration; and what it writes of that
 * configuration is accepted in turn. */
#include <em/em.h>
#include <stdlib.h>
#include <string.h>

static em_config *load(const char *text, const char *override)
{
    const em_config_source source = {sizeof source, "fuzz",           text,
                                     &override,     override != NULL, NULL};
    em_config *config = NULL;
    em_error error = {0};
    if (em_config_load(&source, &config, &error) != EM_OK && !error.message[0])
        abort();
    return config;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(1, size + 2);
    memcpy(text, data, size);
    const char *override = text + strlen(text) + 1;
    em_config *config = load(text, *override ? override : NULL);
    if (config) {
        char *written = NULL;
        size_t length = 0;
        FILE *out = open_memstream(&written, &length);
        em_config_write(config, out, NULL);
        fclose(out);
        em_config *again = *override ? NULL : load(written, NULL);
        if (!*override && !again)
            abort();
        em_config_free(again);
        free(written);
    }
    em_config_free(config);
    free(text);
    return 0;
}
