/* A sub-group is a warp: 32 work-items in the order of their linear ids, or fewer in the last. */
#include "overloads.h"

enum {
    WARP = 32,
};

static uint __pocl_group_items(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

uint _CL_OVERLOADABLE get_max_sub_group_size(void)
{
    return WARP;
}

uint _CL_OVERLOADABLE get_num_sub_groups(void)
{
    return (__pocl_group_items() + WARP - 1) / WARP;
}

uint _CL_OVERLOADABLE get_enqueued_num_sub_groups(void)
{
    return get_num_sub_groups();
}

uint _CL_OVERLOADABLE get_sub_group_id(void)
{
    return (uint)get_local_linear_id() / WARP;
}

uint _CL_OVERLOADABLE get_sub_group_local_id(void)
{
    return __nvvm_read_ptx_sreg_laneid();
}

uint _CL_OVERLOADABLE get_sub_group_size(void)
{
    return min(__pocl_group_items() - (get_sub_group_id() * WARP), (uint)WARP);
}

/* Sets of lanes, as masks. A function that all of a sub-group must call waits for its members. */

static uint __pocl_members(void)
{
    return UINT_MAX >> (WARP - get_sub_group_size());
}

static uint __pocl_active(void)
{
    uint lanes = 0;
    __asm__ volatile("activemask.b32 %0;" : "=r"(lanes));
    return lanes;
}

static uint __pocl_vote(uint lanes, int predicate)
{
    uint votes = 0;
    __asm__ volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
                     : "=r"(votes)
                     : "r"(predicate), "r"(lanes));
    return votes;
}

static uint __pocl_word_of(uint lanes, uint word, uint lane)
{
    __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;" : "+r"(word) : "r"(lane), "r"(lanes));
    return word;
}

void _CL_OVERLOADABLE sub_group_barrier(cl_mem_fence_flags flags)
{
    __asm__ volatile("bar.warp.sync %0;" : : "r"(__pocl_members()) : "memory");
}

void _CL_OVERLOADABLE sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    if (scope != __OPENCL_MEMORY_SCOPE_SUB_GROUP)
        atomic_work_item_fence(flags, memory_order_acq_rel, scope);
    sub_group_barrier(flags);
}

int _CL_OVERLOADABLE sub_group_all(int predicate)
{
    return __pocl_vote(__pocl_members(), !predicate) == 0;
}

int _CL_OVERLOADABLE sub_group_any(int predicate)
{
    return __pocl_vote(__pocl_members(), predicate) != 0;
}

#define FROM_ACTIVE(AT, T) __pocl_from(lanes, x AT, lane)
#define BROADCAST(N, T)                                                                            \
    T##N _CL_OVERLOADABLE sub_group_non_uniform_broadcast(T##N x, uint lane)                       \
    {                                                                                              \
        const uint lanes = __pocl_active();                                                        \
        return (T##N)(LANES_##N(FROM_ACTIVE, T));                                                  \
    }
/* U is the unsigned type of T's size. */
#define EXCHANGES(T, U)                                                                            \
    static T _CL_OVERLOADABLE __pocl_from(uint lanes, T x, uint lane)                              \
    {                                                                                              \
        const ulong bits = as_##U(x);                                                              \
        const ulong high = sizeof(T) > 4 ? __pocl_word_of(lanes, bits >> 32, lane) : 0;            \
        return as_##T((U)(high << 32 | __pocl_word_of(lanes, bits, lane)));                        \
    }                                                                                              \
    T _CL_OVERLOADABLE sub_group_shuffle(T x, uint lane)                                           \
    {                                                                                              \
        return __pocl_from(__pocl_active(), x, lane);                                              \
    }                                                                                              \
    T _CL_OVERLOADABLE sub_group_shuffle_xor(T x, uint mask)                                       \
    {                                                                                              \
        return sub_group_shuffle(x, get_sub_group_local_id() ^ mask);                              \
    }                                                                                              \
    T _CL_OVERLOADABLE sub_group_broadcast_first(T x)                                              \
    {                                                                                              \
        const uint lanes = __pocl_active();                                                        \
        return __pocl_from(lanes, x, ctz(lanes));                                                  \
    }                                                                                              \
    WIDTHS(BROADCAST, T)
EXCHANGES(char, uchar);
EXCHANGES(uchar, uchar);
EXCHANGES(short, ushort);
EXCHANGES(ushort, ushort);
EXCHANGES(int, uint);
EXCHANGES(uint, uint);
EXCHANGES(long, ulong);
EXCHANGES(ulong, ulong);
EXCHANGES(half, ushort);
EXCHANGES(float, uint);
EXCHANGES(double, ulong);

#define SUM(a, b) ((a) + (b))
#define SCANS(T, SUFFIX, COMBINE, IDENTITY)                                                        \
    T _CL_OVERLOADABLE sub_group_scan_inclusive##SUFFIX(T x)                                       \
    {                                                                                              \
        const uint lane = get_sub_group_local_id();                                                \
        for (uint back = 1; back < WARP; back *= 2) {                                              \
            const T earlier = sub_group_broadcast(x, sub_sat(lane, back));                         \
            x = lane >= back ? COMBINE(earlier, x) : x;                                            \
        }                                                                                          \
        return x;                                                                                  \
    }                                                                                              \
    T _CL_OVERLOADABLE sub_group_scan_exclusive##SUFFIX(T x)                                       \
    {                                                                                              \
        const uint lane = get_sub_group_local_id();                                                \
        x = sub_group_broadcast(sub_group_scan_inclusive##SUFFIX(x), sub_sat(lane, 1U));           \
        return lane ? x : (T)(IDENTITY);                                                           \
    }                                                                                              \
    T _CL_OVERLOADABLE sub_group_reduce##SUFFIX(T x)                                               \
    {                                                                                              \
        return sub_group_broadcast(sub_group_scan_inclusive##SUFFIX(x), get_sub_group_size() - 1); \
    }
#define COLLECTIVES(T, MIN, MAX, LEAST, MOST)                                                      \
    T _CL_OVERLOADABLE sub_group_broadcast(T x, uint lane)                                         \
    {                                                                                              \
        return __pocl_from(__pocl_members(), x, lane);                                             \
    }                                                                                              \
    SCANS(T, _add, SUM, 0)                                                                         \
    SCANS(T, _min, MIN, MOST)                                                                      \
    SCANS(T, _max, MAX, LEAST)
COLLECTIVES(int, min, max, INT_MIN, INT_MAX);
COLLECTIVES(uint, min, max, 0, UINT_MAX);
COLLECTIVES(long, min, max, LONG_MIN, LONG_MAX);
COLLECTIVES(ulong, min, max, 0, ULONG_MAX);
COLLECTIVES(half, fmin, fmax, -INFINITY, INFINITY);
COLLECTIVES(float, fmin, fmax, -INFINITY, INFINITY);
COLLECTIVES(double, fmin, fmax, -INFINITY, INFINITY);

/* cl_khr_subgroup_ballot. A warp's lanes fill only a ballot's first word. */

#define LANE_MASK(RELATION)                                                                        \
    uint4 _CL_OVERLOADABLE get_sub_group_##RELATION##_mask(void)                                   \
    {                                                                                              \
        return (uint4)((uint)__nvvm_read_ptx_sreg_lanemask_##RELATION() & __pocl_members(), 0, 0,  \
                       0);                                                                         \
    }
LANE_MASK(eq);
LANE_MASK(ge);
LANE_MASK(gt);
LANE_MASK(le);
LANE_MASK(lt);

uint4 _CL_OVERLOADABLE sub_group_ballot(int predicate)
{
    return (uint4)(__pocl_vote(__pocl_active(), predicate), 0, 0, 0);
}

int _CL_OVERLOADABLE sub_group_ballot_bit_extract(uint4 ballot, uint index)
{
    return (int)(ballot[index / WARP % 4] >> index % WARP & 1);
}

int _CL_OVERLOADABLE sub_group_inverse_ballot(uint4 ballot)
{
    return sub_group_ballot_bit_extract(ballot, get_sub_group_local_id());
}

uint _CL_OVERLOADABLE sub_group_ballot_bit_count(uint4 ballot)
{
    return popcount(ballot.x & __pocl_members());
}

uint _CL_OVERLOADABLE sub_group_ballot_inclusive_scan(uint4 ballot)
{
    return popcount(ballot.x & get_sub_group_le_mask().x);
}

uint _CL_OVERLOADABLE sub_group_ballot_exclusive_scan(uint4 ballot)
{
    return popcount(ballot.x & get_sub_group_lt_mask().x);
}

uint _CL_OVERLOADABLE sub_group_ballot_find_lsb(uint4 ballot)
{
    return ctz(ballot.x & __pocl_members());
}

uint _CL_OVERLOADABLE sub_group_ballot_find_msb(uint4 ballot)
{
    return WARP - 1 - clz(ballot.x & __pocl_members());
}
