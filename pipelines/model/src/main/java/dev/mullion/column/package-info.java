/**
 * Batches of records that are worked on by column, so that the usual event never becomes a row.
 * Whatever a column is unsure of is left to the row, which has the last word on every rule.
 */
@NullMarked
package dev.mullion.column;

import org.jspecify.annotations.NullMarked;
