/* Lending boards. Launches on one stream follow each other, so each stream can keep its own. */
#include "cuda/state.h"

enum { TICKET_BYTES = 128, KEPT_WORDS = 1 << 15, LAST_EPOCH = INT32_MAX };

static size_t board_bytes(int64_t words) {
    return TICKET_BYTES + (size_t)words * sizeof(uint64_t);
}

static tw_status clear(tw_context *context, char *memory, int64_t words, tw_gpu_board *board) {
    TW_TRY(tw_gpu_zero(context, memory, board_bytes(words)));
    *board = (tw_gpu_board){(unsigned *)memory, (uint64_t *)(memory + TICKET_BYTES), 1};
    return TW_OK;
}

/* Leaves `board` NULL if the stream can have none. */
static tw_status find_kept(tw_context *context, tw_gpu_board **board) {
    tw_gpu *gpu = context->gpu;
    CUstreamCaptureStatus capture;
    TW_TRY(TW_CUDA(context, cuStreamIsCapturing, gpu->stream, &capture));
    if (capture != CU_STREAM_CAPTURE_STATUS_NONE) /* a graph replays its epoch, on any stream */
        return TW_OK;
    unsigned long long id; /* a handle may come back while its last stream still works */
    TW_TRY(TW_CUDA(context, cuStreamGetId, gpu->stream, &id));
    int slot = 0;
    while (slot < gpu->board_count && gpu->boards[slot].stream_id != id)
        slot++;
    if (slot == TW_MAX_BOARDS)
        return TW_OK;
    if (slot == gpu->board_count) {
        CUdeviceptr memory;
        TW_TRY(TW_CUDA(context, cuMemAllocFromPoolAsync, &memory, board_bytes(KEPT_WORDS),
                       gpu->pool, gpu->stream));
        gpu->boards[gpu->board_count++] =
            (tw_kept_board){id, {(unsigned *)memory, NULL, LAST_EPOCH}};
    }
    *board = &gpu->boards[slot].board;
    return TW_OK;
}

tw_status tw_gpu_lend_board(tw_context *context, int64_t words, tw_gpu_board *board) {
    tw_gpu_board *kept = NULL;
    if (words <= KEPT_WORDS)
        TW_TRY(find_kept(context, &kept));
    if (!kept) {
        char *memory;
        TW_TRY(tw_gpu_scratch(context, board_bytes(words), &memory));
        return clear(context, memory, words, board);
    }
    if (kept->epoch == LAST_EPOCH)
        TW_TRY(clear(context, (char *)kept->tickets, KEPT_WORDS, kept));
    else
        kept->epoch++;
    *board = *kept;
    return TW_OK;
}

void tw_gpu_free_boards(tw_gpu *gpu) {
    for (int i = 0; i < gpu->board_count; i++)
        gpu->driver->cuMemFree((CUdeviceptr)gpu->boards[i].board.tickets);
}
