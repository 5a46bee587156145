/** Runs one job on real servers while it injects faults, and has the job's output audited. */
@NullMarked
package dev.mullion.cluster.campaign;

import org.jspecify.annotations.NullMarked;
