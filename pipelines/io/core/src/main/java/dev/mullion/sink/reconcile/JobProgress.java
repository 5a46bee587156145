package dev.mullion.sink.reconcile;

/**
 * How far a job has come.
 *
 * @param finalBefore the time on the steps' clock before which results no longer change
 * @param caughtUpTo a watermark that was reached long enough ago for its rows to have come
 * @param now the wall clock
 */
record JobProgress(long finalBefore, long caughtUpTo, long now) {}
