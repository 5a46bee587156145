package dev.mullion.advise;

import dev.mullion.row.KeyFields;
import dev.mullion.row.Row;
import dev.mullion.transforms.event.Event;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;

/**
 * The way from a source to one of the first stateful steps that its events meet.
 *
 * @param arriving the rows that reach the step for one of the source's events, after filters and
 *     explodes
 * @param lateFrom the lowest watermark at which the step reports an event of a given time late
 */
record Branch(
    String step,
    Function<Event<Row>, List<Row>> arriving,
    KeyFields key,
    LongUnaryOperator lateFrom) {}
