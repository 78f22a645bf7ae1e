/* Tells Helgrind what OpenMP's runtime guarantees. libgomp synchronises with bare futexes, which
 * Helgrind does not see, so it would take everything that two threads touch for a race.
 *
 * Under Valgrind, each function here replaces libgomp's of that name. Otherwise none is called.
 */
#include <stdbool.h>
#include <stddef.h>
#include <valgrind/helgrind.h>

/* Valgrind spells an underscore Zu, and a wildcard Za. */
#define WRAPPER(name, ...)                                                                         \
    __attribute__((visibility("default")))                                                         \
    word I_WRAP_SONAME_FNNAME_ZZ(libgompZa, name)(__VA_ARGS__);                                    \
    word I_WRAP_SONAME_FNNAME_ZZ(libgompZa, name)(__VA_ARGS__)

typedef unsigned long word;

typedef struct {
    void (*body)(void *data);
    void *data;
    char start, end; /* only their addresses matter */
    /* A thread may reach the next barrier before the others have left this one. */
    char barriers[2];
} region;

static _Thread_local struct membership {
    region *team;
    unsigned barriers_passed;
} self;

static void run_member(region *team)
{
    ANNOTATE_HAPPENS_AFTER(&team->start);
    const struct membership outer = self;
    self = (struct membership){team, 0};
    team->body(team->data);
    self = outer;
    ANNOTATE_HAPPENS_BEFORE(&team->end);
}

/* Every kind of parallel region starts with its body and data, and has at most six more words. */
WRAPPER(GOMPZuparallelZa, void (*body)(void *), void *data, word a, word b, word c, word d, word e,
        word f)
{
    OrigFn original;
    VALGRIND_GET_ORIG_FN(original);
    region team = {body, .data = data};
    word result = 0;
    ANNOTATE_HAPPENS_BEFORE(&team.start);
    CALL_FN_W_8W(result, original, run_member, &team, a, b, c, d, e, f);
    ANNOTATE_HAPPENS_AFTER(&team.end);
    ANNOTATE_HAPPENS_BEFORE_FORGET_ALL(&team.start);
    ANNOTATE_HAPPENS_BEFORE_FORGET_ALL(&team.end);
    ANNOTATE_HAPPENS_BEFORE_FORGET_ALL(&team.barriers[0]);
    ANNOTATE_HAPPENS_BEFORE_FORGET_ALL(&team.barriers[1]);
    return result;
}

/* Calls the original, which takes one word at most. What came before a release of the tag happens
 * before what comes after a later acquisition. */
static word synchronise(OrigFn original, word argument, const void *released, const void *acquired)
{
    word result = 0;
    if (released) {
        ANNOTATE_HAPPENS_BEFORE(released);
    }
    CALL_FN_W_W(result, original, argument);
    if (acquired) {
        ANNOTATE_HAPPENS_AFTER(acquired);
    }
    return result;
}

static const void *next_barrier(void)
{
    return self.team ? &self.team->barriers[self.barriers_passed++ % 2] : NULL;
}

#define SYNCHRONISES(name, tag, releases, acquires)                                                \
    WRAPPER(name, void *argument)                                                                  \
    {                                                                                              \
        OrigFn original;                                                                           \
        VALGRIND_GET_ORIG_FN(original);                                                            \
        const void *address = tag;                                                                 \
        return synchronise(original, (word)argument, (releases) ? address : NULL,                  \
                           (acquires) ? address : NULL);                                           \
    }
#define BARRIER(name) SYNCHRONISES(name, next_barrier(), true, true)
#define LOCK(lock, unlock, tag)                                                                    \
    SYNCHRONISES(lock, tag, false, true)                                                           \
    SYNCHRONISES(unlock, tag, true, false)

static const char critical, atomic, ordered, copy;

BARRIER(GOMPZubarrierZa)
BARRIER(GOMPZuloopZuend)
BARRIER(GOMPZuloopZuendZucancel)
BARRIER(GOMPZusectionsZuend)
LOCK(GOMPZucriticalZustart, GOMPZucriticalZuend, &critical)
LOCK(GOMPZucriticalZunameZustart, GOMPZucriticalZunameZuend, argument)
LOCK(GOMPZuatomicZustart, GOMPZuatomicZuend, &atomic)
LOCK(GOMPZuorderedZustart, GOMPZuorderedZuend, &ordered)
LOCK(GOMPZusingleZucopyZustart, GOMPZusingleZucopyZuend, &copy)
LOCK(ompZusetZuZalockZa, ompZuunsetZuZalockZa, argument)
SYNCHRONISES(ompZutestZuZalockZa, argument, false, true)

/* Tasks run at once, in the thread that makes them. That raises no false alarm, but hides a race
 * between two of them. */
WRAPPER(GOMPZutask, word body, word data, word copier, word size, word alignment, word deferred,
        word flags, word depends, word priority, word detach)
{
    OrigFn original;
    VALGRIND_GET_ORIG_FN(original);
    word result = 0;
    deferred = false;
    CALL_FN_W_10W(result, original, body, data, copier, size, alignment, deferred, flags, depends,
                  priority, detach);
    return result;
}

WRAPPER(GOMPZutaskloopZa, word body, word data, word copier, word size, word alignment, word flags,
        word tasks, word priority, word start, word end, word step)
{
    const word deferred = 1 << 10;
    OrigFn original;
    VALGRIND_GET_ORIG_FN(original);
    word result = 0;
    CALL_FN_W_11W(result, original, body, data, copier, size, alignment, flags & ~deferred, tasks,
                  priority, start, end, step);
    return result;
}
