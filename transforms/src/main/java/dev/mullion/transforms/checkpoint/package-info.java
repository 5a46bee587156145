/**
 * Output that waits for a checkpoint. Beam has no sound way to say that, so the functions here mark
 * places in a pipeline, and a runner that makes checkpoints puts its own operators there.
 */
@NullMarked
package dev.mullion.transforms.checkpoint;

import org.jspecify.annotations.NullMarked;
