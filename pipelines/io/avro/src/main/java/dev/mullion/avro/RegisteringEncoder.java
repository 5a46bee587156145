package dev.mullion.avro;

import dev.mullion.format.MessageWriting;
import dev.mullion.format.SchemaInference;
import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.format.UnreadableException;
import dev.mullion.registry.Framing;
import dev.mullion.registry.RegisteredSchema;
import dev.mullion.registry.RegistryClient;
import dev.mullion.registry.RegistryClient.RefusedSchemaException;
import dev.mullion.row.BadValueException;
import dev.mullion.row.Row;
import dev.mullion.row.ValueType;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows in a subject's newest schema, and registers a wider one for a row that does not fit.
 * Each widening starts from what the registry has, so all writers, and all runs, share one history.
 */
final class RegisteringEncoder implements MessageWriting.Encoder {
  /** Rows whose names are data would otherwise add a version each, for ever. */
  private static final int MOST_FIELDS = 1_000;

  private record Version(int id, Schema schema) {}

  private final RegistryClient client;
  private final String subject;
  private final Map<String, ValueType> known;
  private final AvroOutput output;
  private @Nullable Version current;

  RegisteringEncoder(
      RegistryClient client, String subject, Map<String, ValueType> known, ZoneId zone) {
    this.client = client;
    this.subject = subject;
    this.known = known;
    this.output = new AvroOutput(zone);
  }

  @Override
  public byte[] encode(Row row) throws SchemaUnavailableException {
    Map<String, @Nullable Object> fields = row.toMap();
    if (current == null || !AvroOutput.holds(current.schema, fields)) {
      current = versionFor(fields);
    }
    return output.encode(Framing.header(current.id), current.schema, fields);
  }

  private Version versionFor(Map<String, @Nullable Object> row) throws SchemaUnavailableException {
    Version latest = latest(row);
    while (latest == null || !AvroOutput.holds(latest.schema, row)) {
      Schema wider =
          SchemaWidening.widenRecord(
              latest == null
                  ? SchemaWidening.first(
                      SchemaInference.spelledAs(Row.fromMap(row).layout(), known))
                  : latest.schema,
              row);
      if (wider.getFields().size() > MOST_FIELDS) {
        throw refusal(row, "it would have more than 1,000 fields");
      }
      try {
        // Where a subject uses one named record twice, the text gives both the first's fields.
        Schema registered = AvroSchemas.parse(wider.toString());
        if (!AvroOutput.holds(registered, row)) {
          throw refusal(row, "a record that it uses in two places would have to change");
        }
        return new Version(client.register(subject, registered.toString()), registered);
      } catch (SchemaUnavailableException e) {
        throw e;
      } catch (IOException | RefusedSchemaException e) {
        // Another writer may have added a version meanwhile, which the new one must also extend.
        Version newer = latest(row);
        if (Objects.equals(newer, latest)) {
          throw refusal(row, String.valueOf(e.getMessage()));
        }
        latest = newer;
      }
    }
    return latest;
  }

  private @Nullable Version latest(Map<String, @Nullable Object> row)
      throws SchemaUnavailableException {
    RegisteredSchema found;
    try {
      found = client.latest(subject).orElse(null);
    } catch (UnreadableException e) {
      throw refusal(row, String.valueOf(e.getMessage()));
    }
    if (found == null) {
      return null;
    }
    try {
      Schema schema = found.type().equals(RegisteredAvro.TYPE) ? AvroSchemas.parse(found) : null;
      if (schema == null || schema.getType() != Schema.Type.RECORD) {
        throw refusal(row, "its newest version is not an Avro record");
      }
      return new Version(found.id(), schema);
    } catch (IOException e) {
      throw refusal(row, String.valueOf(e.getMessage()));
    }
  }

  private BadValueException refusal(Map<String, @Nullable Object> row, String why) {
    return new BadValueException(
        "the row", row, "the subject " + subject + " cannot be made to hold: " + why);
  }
}
