package dev.mullion.registry;

import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.format.UnreadableException;
import dev.mullion.row.Values;
import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Fetches and prepares the schema that each message names, once. For one thread.
 *
 * @param <T> what a format makes of a schema
 */
public final class SchemasById<T> {
  /** Prepares a schema for reading. */
  public interface Compiler<T> {
    /** Throws with a message for the user, if the schema cannot be used. */
    T compile(RegisteredSchema schema) throws IOException;
  }

  private static final int MOST_KEPT = 1_000;

  /** Spares the registry a run of bad records, yet sees a schema that has been restored to it. */
  private static final long REFUSAL_NANOS = TimeUnit.SECONDS.toNanos(10);

  private record Missing(String problem, long foundAt) {}

  private final RegistryClient client;
  private final String type;
  private final Compiler<T> compiler;
  private final Map<Integer, T> compiled = new HashMap<>();
  private final Map<Integer, Missing> missing = new HashMap<>();

  /** {@code type} is the registry's name for the format. */
  public SchemasById(Registry registry, String type, Compiler<T> compiler) {
    this.client = new RegistryClient(registry);
    this.type = type;
    this.compiler = compiler;
  }

  /** The schema of a message, whose data follows its {@link Framing}. */
  public T of(byte[] message) throws UnreadableException, SchemaUnavailableException {
    int id = Framing.idOf(message);
    T schema = compiled.get(id);
    if (schema != null) {
      return schema;
    }
    Missing known = missing.get(id);
    if (known != null && System.nanoTime() - known.foundAt < REFUSAL_NANOS) {
      throw new UnreadableException(known.problem);
    }
    try {
      schema = fetch(id);
    } catch (UnreadableException e) {
      keep(missing, id, new Missing(String.valueOf(e.getMessage()), System.nanoTime()));
      throw e;
    }
    keep(compiled, id, schema);
    return schema;
  }

  private T fetch(int id) throws UnreadableException, SchemaUnavailableException {
    RegisteredSchema schema = client.byId(id);
    if (!schema.type().equals(type)) {
      throw new UnreadableException(
          "the record's schema, %d, is of the type %s, but the source's format is %s"
              .formatted(id, Values.describe(schema.type()), type.toLowerCase(Locale.ROOT)));
    }
    try {
      return compiler.compile(schema);
    } catch (IOException e) {
      throw new UnreadableException(
          "the record's schema, " + id + ", cannot be used: " + e.getMessage());
    }
  }

  private static <V> void keep(Map<Integer, V> cache, int id, V value) {
    if (cache.size() >= MOST_KEPT) {
      cache.clear();
    }
    cache.put(id, value);
  }
}
