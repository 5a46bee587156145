package dev.mullion.jobfile;

import dev.mullion.plan.StreamShape;

/** A stream while its job is being read, when later steps may still ask it for fields. */
record StreamDraft(StreamShape shape, Fields fields) {}
