/* Expat salts its hash tables with arc4random_buf, which would be the agent's only need of a glibc
 * after 2.34: that of RHEL 9 and Amazon Linux 2023. `ld --wrap` redirects the call here. */
#include <string.h>
#include <sys/random.h>

void fill_at_random(void *bytes, size_t size) __asm__("__wrap_arc4random_buf");

/* Expat reads only the user's own em.log.config, so it can do without a salt. */
void fill_at_random(void *bytes, size_t size)
{
    if (getrandom(bytes, size, GRND_NONBLOCK) != (ssize_t)size)
        memset(bytes, 0, size);
}
