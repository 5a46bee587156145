/**
 * {@code delivery: exactly_once}. Encoded rows wait in the job's checkpoint, and are published once
 * it has completed. So no transaction spans a checkpoint, and one that times out loses nothing.
 *
 * <p>The destination keeps two things. Its <em>ledger</em> names the last checkpoint that was let
 * publish, so of two runs that go on from one checkpoint only one ever does. A <em>mark</em> for
 * each worker says how far that worker's rows are published, so whoever finds them in a checkpoint
 * skips those.
 */
@NullMarked
package dev.mullion.sink.outbox;

import org.jspecify.annotations.NullMarked;
