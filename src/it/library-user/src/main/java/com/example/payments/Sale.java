package com.example.payments;

import dev.mullion.transforms.schema.RecordSchema;
import org.apache.beam.sdk.schemas.annotations.DefaultSchema;

/** A record with a schema. */
@DefaultSchema(RecordSchema.class)
public record Sale(String shop, String clerk, long cents) {}
