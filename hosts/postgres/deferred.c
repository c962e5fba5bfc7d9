/* Errors and messages that arise inside the EM's callbacks wait here. Even a mere message may not
 * be reported there: reporting it checks for a cancel, and so can raise an error. */
#include "hosts/postgres/emtier.h"

struct message {
    struct message *next;
    int level;
    char text[2 * EM_MESSAGE_SIZE];
};

static struct message *messages;
static struct message **last = &messages;
static ErrorData *kept_error;

void deferred_say(int level, const char *format, ...)
{
    struct message *message = malloc(sizeof *message);
    if (!message)
        return;
    *message = (struct message){.level = level};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message->text, sizeof message->text, format, arguments);
    va_end(arguments);
    *last = message;
    last = &message->next;
}

void deferred_keep_error(void)
{
    /* CopyErrorData raises an error itself when memory has run out. */
    static ErrorData no_memory = {.elevel = ERROR,
                                  .output_to_server = true,
                                  .output_to_client = true,
                                  .sqlerrcode = ERRCODE_OUT_OF_MEMORY,
                                  .message = "out of memory"};
    MemoryContext context = CurrentMemoryContext;
    kept_error = &no_memory;
    PG_TRY();
    kept_error = CopyErrorData();
    PG_CATCH();
    MemoryContextSwitchTo(context);
    PG_END_TRY();
    FlushErrorState();
}

/* This also runs while a query's memory is being freed, so a cancel must wait. */
void deferred_raise(void)
{
    ErrorData *error = kept_error;
    kept_error = NULL;
    while (messages) {
        const struct message message = *messages;
        free(messages);
        messages = message.next;
        if (!messages)
            last = &messages;
        HOLD_INTERRUPTS();
        ereport(message.level, errmsg("emtier: %s", message.text), errhidestmt(true),
                errhidecontext(true));
        RESUME_INTERRUPTS();
    }
    if (error)
        ReThrowError(error);
}
