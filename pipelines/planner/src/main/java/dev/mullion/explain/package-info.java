/** Says in plain words what a job will do. */
@NullMarked
package dev.mullion.explain;

import org.jspecify.annotations.NullMarked;
