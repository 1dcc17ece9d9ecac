/* A pair belongs to its point of the first side, or within one catalogue to the earlier point in
 * the strips. A piece is a portion of those homes, whose tree meets that of each block of others in
 * its reach, and within one catalogue itself. */
#include "pairs/parts/pieces.h"

#include "pairs/counting.h"
#include "pairs/parts/division.h"
#include "pairs/tree/build.h"
#include "pairs/variants.h"
#include "pairs/workload.h"
#include "tune/portions.h"

enum { LEAST_BLOCK = 256 };

typedef struct {
    tw_context *context;
    const tw_pairs_job *job;
    tw_totals *totals;
    tw_strips strips[2];
    double reach; /* in degrees */
    tw_run homes;
    double fixed_bytes, point_bytes; /* on the GPU */
    _Atomic int64_t most_others;     /* in a block; it falls if memory runs out */
    pthread_mutex_t adding;          /* to the totals */
} piecework;

static tw_run others_of(const piecework *work, tw_run homes) {
    return tw_halo_of(work->strips, work->job->same, homes, work->reach);
}

/* The first of the fewest equal blocks that a run can be cut into. */
static tw_run first_block(tw_run run, int64_t most) {
    const int64_t blocks = TW_CEIL_DIV(tw_run_length(run), most);
    return (tw_run){run.first, run.first + tw_run_length(run) / blocks};
}

/* With as many others. */
static double bytes_of_homes(const void *untyped, int64_t first, int64_t end) {
    const piecework *work = untyped;
    return work->fixed_bytes + 2 * work->point_bytes * (double)(end - first);
}

/* The largest block of which there is room for two. */
static int64_t block_in(const piecework *work, double room) {
    const double points = (room - work->fixed_bytes) / work->point_bytes / 2;
    return (int64_t)TW_CLAMP(points, LEAST_BLOCK, TW_MAX_POINTS);
}

static tw_status load_side(const piecework *work, tw_workshop *workshop, tw_pairs_job *piece,
                           int side, tw_run run) {
    const int source = side && !work->job->same;
    tw_side *block = &piece->sides[side];
    *block = (tw_side){.shift = work->job->sides[source].shift};
    TW_TRY(tw_gather(workshop, &work->strips[source], run, &block->catalogue));
    return tw_build_tree(workshop, piece, block);
}

static tw_status meet(tw_workshop *workshop, tw_pairs_job *piece, double share) {
    tw_context *context = workshop->context;
    TW_TRY(tw_estimate_on_host(context, piece));
    TW_TRY(tw_meet_trees(workshop, piece, share));
    tw_progress_next_span(&context->progress, 0);
    tw_join_steps(context);
    return TW_OK;
}

static tw_status count_piece_in(const piecework *work, tw_workshop *workshop, tw_pairs_job *piece,
                                const tw_portion *portion, int64_t block) {
    const tw_run homes = {work->homes.first + portion->first, work->homes.first + portion->end};
    tw_run rest = others_of(work, homes);
    const double own = piece->same ? (double)tw_run_length(homes) / 2 : 0;
    const double share_of_a_point = portion->share / (own + (double)tw_run_length(rest));
    TW_TRY(load_side(work, workshop, piece, 0, homes));
    const tw_workshop_mark mark = tw_mark_workshop(workshop);
    if (piece->same)
        TW_TRY(meet(workshop, piece, share_of_a_point * own));
    piece->same = false;
    while (tw_run_length(rest)) {
        const tw_run others = first_block(rest, block);
        tw_release_since(workshop, mark);
        TW_TRY(load_side(work, workshop, piece, 1, others));
        TW_TRY(meet(workshop, piece, share_of_a_point * (double)tw_run_length(others)));
        rest.first = others.end;
    }
    return TW_OK;
}

static tw_status count_piece(void *untyped, tw_portion *portion) {
    piecework *work = untyped;
    const double room = tw_room_on(portion->context, portion->device);
    const int64_t most = room == INFINITY ? TW_MAX_POINTS : work->most_others;
    const int64_t block = TW_MIN(block_in(work, room), most);
    tw_pairs_job piece = *work->job;
    tw_workshop workshop;
    TW_TRY(tw_begin_counting(portion->context, portion->device, &piece, &workshop));
    tw_status status = count_piece_in(work, &workshop, &piece, portion, block);
    pthread_mutex_lock(&work->adding);
    status = tw_end_counting(&workshop, &piece, work->totals, status);
    pthread_mutex_unlock(&work->adding);
    if (status == TW_ERROR_MEMORY)
        work->most_others = TW_MAX((portion->end - portion->first) / 2, LEAST_BLOCK);
    return status;
}

static void reckon_bytes(piecework *work) {
    const tw_pairs_job *job = work->job;
    const tw_ledger ledger = tw_ledger_for(work->context, job, TW_DEVICE_CUDA);
    const double for_a_patch = 2000; /* a cell that is not full, and its nodes, on each side */
    work->fixed_bytes = (double)tw_ledger_size(&ledger) * sizeof(tw_total) +
                        (double)job->edge_count * sizeof(double) + for_a_patch * job->patches +
                        (1 << 16);
    work->point_bytes = 80 + 16 * job->has_weights + 4 * (job->patches > 0);
}

/* A job of so many homes and others, for the cost model. */
static tw_pairs_job resized(const tw_pairs_job *job, int64_t homes, int64_t others) {
    tw_pairs_job like = *job;
    like.same = false;
    like.sides[1] = *tw_second_side(job);
    like.sides[0].catalogue.count = homes;
    like.sides[1].catalogue.count = others;
    return like;
}

/* What the GPU spends on building the same others again and again. */
static double repeated_seconds(const piecework *work) {
    const int64_t block = block_in(work, tw_room_on(work->context, TW_DEVICE_CUDA));
    double blocks = 0;
    for (tw_run rest = work->homes; tw_run_length(rest);) {
        const tw_run homes = first_block(rest, block);
        blocks += ceil((double)tw_run_length(others_of(work, homes)) / (double)block);
        rest.first = homes.end;
    }
    const tw_pairs_job piece = resized(work->job, block, block);
    return TW_MAX(blocks - 1, 0) * tw_build_seconds(work->context, &piece, TW_DEVICE_CUDA);
}

static tw_status choose_and_count(piecework *work, double fraction) {
    tw_context *context = work->context;
    const int64_t homes = tw_run_length(work->homes);
    const int64_t others = tw_run_length(others_of(work, work->homes));
    tw_pairs_job like = resized(work->job, homes, others + (work->job->same ? homes / 2 : 0) + 1);
    like.workload.tests *= fraction;
    like.workload.touched *= fraction;
    tw_device device;
    TW_TRY(tw_choose_counter(context, &like, 0, &device));
    reckon_bytes(work);
    /* The room is known only once the GPU is started. */
    const double repeated = device == TW_DEVICE_CUDA ? repeated_seconds(work) : 0;
    if (repeated > 0)
        TW_TRY(tw_choose_counter(context, &like, repeated, &device));
    if (repeated > 0 && device == TW_DEVICE_CPU) {
        tw_set_message(context, "the GPU has too little memory for this count to be quick");
        tw_falls_back(context, &tw_pairs_operation, TW_ERROR_MEMORY);
    }
    const tw_portions portions = {&tw_pairs_operation, work, homes, bytes_of_homes, count_piece};
    return tw_run_portions(context, &portions, &device, 1);
}

static tw_status divide(tw_workshop *host, tw_pairs_job *job, tw_extent extent, piecework *work) {
    const double began = tw_now();
    for (int side = 0; side < 2 - job->same; side++)
        TW_TRY(tw_make_strips(host, job->patches, extent, &job->sides[side], &work->strips[side]));
    if (tw_all_pairs(job) > 0)
        TW_TRY(tw_find_homes(host, job, work->strips, work->reach, extent, &work->homes));
    const tw_cpu_model cpu = tw_machine_of(host->context).cpu;
    const double points = (double)(job->sides[0].catalogue.count + job->sides[1].catalogue.count);
    tw_record_step(host->context, "order the points into strips", TW_DEVICE_CPU, 0,
                   tw_share_among_threads(&cpu, 40 * points / cpu.hertz, 1 + points / 131072),
                   began);
    return tw_estimate_on_host(host->context, job);
}

tw_status tw_count_in_pieces(tw_context *context, tw_pairs_job *job, const tw_pair_options *options,
                             tw_extent extent, tw_totals *totals) {
    piecework work = {context,
                      job,
                      totals,
                      .reach = options->edges[options->bins],
                      .most_others = TW_MAX_POINTS,
                      .adding = PTHREAD_MUTEX_INITIALIZER};
    tw_workshop host = tw_host_workshop(context);
    tw_progress_seek(&context->progress, 0);
    tw_status status = divide(&host, job, extent, &work);
    if (status == TW_OK && tw_run_length(work.homes))
        status = choose_and_count(&work, (double)(extent.to - extent.from) / (double)TW_WHOLE);
    return tw_close_workshop(&host, status);
}
