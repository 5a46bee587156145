/**
 * The classes that savepoints of format 1 name for a live source. They only lead to those of today.
 * A replay has two more: {@code Chunk} and {@code ChunkStream}, in the package sequence.
 */
@NullMarked
package dev.mullion.source.live;

import org.jspecify.annotations.NullMarked;
