#include "hosts/postgres/memory.h"

#include <access/parallel.h>
#include <common/hashfn.h>
#include <mb/pg_wchar.h>
#include <storage/ipc.h>
#include <storage/lwlock.h>
#include <storage/shmem.h>
#include <tcop/pquery.h>
#include <utils/timestamp.h>

enum {
    HISTORIES = 4096,
    /* A history has its place among so many neighbours, and a statement anywhere. */
    NEIGHBOURS = 16
};

struct tag {
    struct key key;
    uint64_t used_at; /* by the memory's clock; 0 for a free place */
};

static struct memory {
    LWLock *lock; /* NULL in a backend's own */
    uint64_t clock;
    struct tag statement_tags[STATEMENTS];
    struct tag history_tags[HISTORIES];
    em_history histories[HISTORIES];
    struct statement statements[STATEMENTS];
} own_memory, *memory = &own_memory;

static shmem_request_hook_type next_request;
static shmem_startup_hook_type next_startup;

static void request_shared(void)
{
    if (next_request)
        next_request();
    RequestAddinShmemSpace(sizeof *memory);
    RequestNamedLWLockTranche("emtier", 1);
}

static void attach_shared(void)
{
    bool is_found = false;
    if (next_startup)
        next_startup();
    LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
    memory = ShmemInitStruct("emtier", sizeof *memory, &is_found);
    if (!is_found) {
        memset(memory, 0, sizeof *memory);
        memory->lock = &GetNamedLWLockTranche("emtier")->lock;
    }
    LWLockRelease(AddinShmemInitLock);
}

void memory_share(void)
{
    if (!process_shared_preload_libraries_in_progress)
        return;
    next_request = shmem_request_hook;
    next_startup = shmem_startup_hook;
    shmem_request_hook = request_shared;
    shmem_startup_hook = attach_shared;
}

bool memory_is_shared(void)
{
    return memory != &own_memory;
}

static void lock(void)
{
    if (memory_is_shared())
        LWLockAcquire(memory->lock, LW_EXCLUSIVE);
}

static void unlock(void)
{
    if (memory_is_shared())
        LWLockRelease(memory->lock);
}

/* A place of -1 matches any, and the latest of those is taken. Returns NULL if there is none. */
static struct tag *find(struct tag *tags, uint32_t count, struct key key)
{
    struct tag *found = NULL;
    for (struct tag *tag = tags; tag < tags + count; tag++) {
        if (tag->key.hash == key.hash && tag->key.user == key.user &&
            tag->key.database == key.database && (tag->key.place == key.place || key.place < 0) &&
            tag->used_at > (found ? found->used_at : 0))
            found = tag;
    }
    if (found)
        found->used_at = ++memory->clock;
    return found;
}

static struct tag *make_room(struct tag *tags, uint32_t count, struct key key)
{
    struct tag *oldest = tags;
    for (struct tag *tag = tags; tag < tags + count; tag++)
        oldest = tag->used_at < oldest->used_at ? tag : oldest;
    *oldest = (struct tag){key, ++memory->clock};
    return oldest;
}

static struct tag *neighbours(struct key key)
{
    return &memory->history_tags[key.hash % (HISTORIES / NEIGHBOURS) * NEIGHBOURS];
}

em_history memory_history(struct key key)
{
    lock();
    const struct tag *tag = find(neighbours(key), NEIGHBOURS, key);
    const em_history history =
        tag ? memory->histories[tag - memory->history_tags] : (em_history){0};
    unlock();
    return history;
}

void memory_keep_history(struct key key, const em_history *history)
{
    lock();
    const struct tag *tag = find(neighbours(key), NEIGHBOURS, key);
    tag = tag ? tag : make_room(neighbours(key), NEIGHBOURS, key);
    memory->histories[tag - memory->history_tags] = *history;
    unlock();
}

static struct statement *find_statement(struct key key)
{
    const struct tag *tag = find(memory->statement_tags, STATEMENTS, key);
    return tag ? &memory->statements[tag - memory->statement_tags] : NULL;
}

static struct statement *add_statement(struct key key, const char *text, int length)
{
    const struct tag *tag = make_room(memory->statement_tags, STATEMENTS, key);
    struct statement *statement = &memory->statements[tag - memory->statement_tags];
    const int room = STATEMENT_TEXT - sizeof "...";
    *statement = (struct statement){.key = key, .since = GetCurrentTimestamp()};
    snprintf(statement->text, STATEMENT_TEXT, "%.*s%s", pg_mbcliplen(text, length, room), text,
             length > room ? "..." : "");
    return statement;
}

static bool is_placed(const PlannedStmt *plan)
{
    return plan->stmt_location > 0 || plan->stmt_len > 0;
}

/* Finds the statement in a text that may hold several, some of them another user's. The plan of a
 * query within EXPLAIN or the like does not say, but the portal's may. A command such as REFRESH
 * MATERIALIZED VIEW runs its caller's text as the owner. */
static const char *cut_statement(const PlannedStmt *plan, const char *text, int *place, int *length)
{
    if (!is_placed(plan) && ActivePortal && ActivePortal->sourceText == text && ActivePortal->stmts)
        plan = linitial(ActivePortal->stmts);
    *place = Max(plan->stmt_location, 0);
    *length = plan->stmt_len;
    const char *end = strchr(text, ';');
    const bool may_be_several = !is_placed(plan) && end && end[strspn(end, "; \t\r\n")];
    if (may_be_several || InSecurityRestrictedOperation() ||
        (size_t)*place + (size_t)*length > strlen(text)) {
        text = "<not shown>";
        *length = (int)strlen(text);
        return text;
    }
    int start = *place;
    return CleanQuerytext(text, &start, length);
}

/* A parallel worker has its leader's text, but not the statement's place in that. The leader has
 * opened the statement just before. */
void memory_open_statement(struct query *query)
{
    static const PlannedStmt no_plan;
    const EState *estate = query->estate;
    const PlannedStmt *plan = estate->es_plannedstmt ? estate->es_plannedstmt : &no_plan;
    const char *whole = estate->es_sourceText ? estate->es_sourceText : "";
    const bool is_worker = IsParallelWorker() && plan->stmt_location < 0;
    int place = 0;
    int length = 0;
    const char *text = cut_statement(plan, whole, &place, &length);
    query->has_statement = true;
    query->key.hash = hash_bytes_extended((const unsigned char *)whole, (int)strlen(whole), 0);
    query->key.database = MyDatabaseId;
    query->key.place = is_worker ? -1 : place;

    lock();
    struct statement *statement = find_statement(query->key);
    query->key.place = statement ? statement->key.place : Max(query->key.place, 0);
    statement = statement ? statement : add_statement(query->key, text, length);
    if (!is_worker) {
        statement->executions++;
        statement->query_id = (int64_t)plan->queryId;
    }
    unlock();
}

/* A list that is too long ends with a line of dots. */
static void add_line(char list[STATEMENT_TEXT], const struct expression *expression)
{
    char line[STATEMENT_TEXT];
    snprintf(line, sizeof line, "%s: %s\n", expression->info.full_name, expression->compiled_by);
    if (strstr(list, line) || strstr(list, "...\n"))
        return;
    const bool fits = strlen(list) + strlen(line) + sizeof "...\n" <= STATEMENT_TEXT;
    strlcat(list, fits ? line : "...\n", STATEMENT_TEXT);
}

void memory_close_statement(const struct query *query)
{
    if (!query->has_statement || query->compile_time == 0)
        return;
    lock();
    struct statement *statement = find_statement(query->key);
    for (int i = 0; statement && i < list_length(query->started); i++) {
        const struct expression *expression = list_nth(query->started, i);
        statement->saved_time += expression_saved(expression);
        if (expression->compiled_by)
            add_line(statement->compiled, expression);
    }
    if (statement) {
        statement->compiles += query->compiles;
        statement->compile_time += (double)query->compile_time;
    }
    unlock();
}

uint32_t memory_list(struct statement statements[STATEMENTS])
{
    uint32_t count = 0;
    lock();
    for (uint32_t i = 0; i < STATEMENTS; i++) {
        if (memory->statement_tags[i].used_at)
            statements[count++] = memory->statements[i];
    }
    unlock();
    return count;
}
