/**
 * Corrects what a sink was given between a checkpoint and a crash. A restored job may judge events
 * differently, so it may never make those rows again.
 */
@NullMarked
package dev.mullion.sink.reconcile;

import org.jspecify.annotations.NullMarked;
