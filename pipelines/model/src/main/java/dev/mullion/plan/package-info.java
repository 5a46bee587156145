/**
 * The logical plan: what a job does, as immutable records of typed expressions. It is read from a
 * job file, and every command works from it.
 */
@NullMarked
package dev.mullion.plan;

import org.jspecify.annotations.NullMarked;
