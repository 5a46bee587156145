package dev.mullion.sink;

import dev.mullion.job.Redactor;
import java.io.Serializable;
import java.time.ZoneId;

/**
 * What a sink knows of its job when it reads its settings.
 *
 * @param zone the job's zone, in which times print
 * @param live whether any source of the job is endless
 * @param piped whether any source follows a pipe, so that the run may never end though not live
 * @param redactor for error text that a client library wrote
 */
public record SinkContext(ZoneId zone, boolean live, boolean piped, Redactor redactor)
    implements Serializable {}
