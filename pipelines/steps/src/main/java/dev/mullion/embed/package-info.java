/** A job file's steps in a pipeline of one's own; start at {@link dev.mullion.embed.JobSteps}. */
@NullMarked
package dev.mullion.embed;

import org.jspecify.annotations.NullMarked;
