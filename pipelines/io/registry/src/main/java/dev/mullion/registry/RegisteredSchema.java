package dev.mullion.registry;

import java.util.Map;

/**
 * A schema as a registry holds it.
 *
 * @param type {@code AVRO}, {@code PROTOBUF} or {@code JSON}
 * @param references the text of each schema that it needs, by the name under which it is imported;
 *     each comes after those that it needs itself
 */
public record RegisteredSchema(int id, String type, String text, Map<String, String> references) {}
