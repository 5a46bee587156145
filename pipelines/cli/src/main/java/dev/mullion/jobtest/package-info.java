/**
 * {@code mullion test}: runs a job on scripted events and clocks, and checks what comes out when.
 */
@NullMarked
package dev.mullion.jobtest;

import org.jspecify.annotations.NullMarked;
