/* em_count as a symbol of the library. The header's inline function takes another name here. */
#define em_count count_inline
#include <em/profile.h>
#undef em_count

uint64_t em_count(em_counter *counter, uint64_t amount, em_counter_layout layout, uint32_t thread);

uint64_t em_count(em_counter *counter, uint64_t amount, em_counter_layout layout, uint32_t thread)
{
    return count_inline(counter, amount, layout, thread);
}
