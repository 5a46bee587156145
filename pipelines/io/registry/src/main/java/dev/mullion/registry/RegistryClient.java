package dev.mullion.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.mullion.format.RecordText;
import dev.mullion.format.SchemaUnavailableException;
import dev.mullion.format.UnreadableException;
import dev.mullion.job.JobException;
import dev.mullion.registry.RegistryRequests.Answer;
import dev.mullion.row.Values;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The calls of Confluent's REST API that are needed. For one thread. */
public final class RegistryClient {
  private static final int SUBJECT_NOT_FOUND = 40401;
  private static final int VERSION_NOT_FOUND = 40402;
  private static final int SCHEMA_NOT_FOUND = 40403;
  private static final int INCOMPATIBLE = 409;
  private static final int INVALID = 422;
  private static final int MOST_REFERENCES = 1_000;

  /** A registry will never take a schema. The message says why. */
  public static final class RefusedSchemaException extends Exception {
    private static final long serialVersionUID = 1;

    RefusedSchemaException(String problem) {
      super(problem);
    }
  }

  private final Registry registry;
  private final RegistryRequests requests;

  public RegistryClient(Registry registry) {
    this.registry = registry;
    this.requests = new RegistryRequests(registry);
  }

  /** Refuses a login or a certificate that is wrong. A registry that is only away passes. */
  public static void check(Registry registry) {
    new RegistryRequests(registry)
        .lastingFault("/schemas/types")
        .ifPresent(
            fault -> {
              throw new JobException(registry.place() + ": " + fault);
            });
  }

  /** The schema that a record names. */
  public RegisteredSchema byId(int id) throws SchemaUnavailableException, UnreadableException {
    Answer answer = requests.send("/schemas/ids/" + id, null);
    // Any other 404 may be a proxy's, or that of a wrong path, and says nothing of the record.
    if (answer.errorCode() == SCHEMA_NOT_FOUND) {
      throw new UnreadableException(
          "the record names the schema " + id + ", which " + registry + " does not have");
    }
    return withReferences(id, schemaIn(answer));
  }

  /** The newest schema of a subject, if it has any. */
  public Optional<RegisteredSchema> latest(String subject)
      throws SchemaUnavailableException, UnreadableException {
    Answer answer = requests.send(versionsOf(subject) + "/latest", null);
    if (answer.errorCode() == SUBJECT_NOT_FOUND || answer.errorCode() == VERSION_NOT_FOUND) {
      return Optional.empty();
    }
    JsonNode schema = schemaIn(answer);
    return Optional.of(withReferences(idIn(answer), schema));
  }

  /** Adds an Avro schema to a subject, unless it is there already, and returns its id. */
  public int register(String subject, String schema)
      throws SchemaUnavailableException, RefusedSchemaException {
    Answer answer =
        requests.send(
            versionsOf(subject), JsonNodeFactory.instance.objectNode().put("schema", schema));
    if (answer.status() == INCOMPATIBLE || answer.status() == INVALID) {
      throw new RefusedSchemaException(requests.describe(answer));
    }
    return idIn(answer);
  }

  private RegisteredSchema withReferences(int id, JsonNode schema)
      throws SchemaUnavailableException, UnreadableException {
    Map<String, String> references = new LinkedHashMap<>();
    addReferences(schema, references, new HashSet<>(), 0);
    return new RegisteredSchema(
        id, schema.path("schemaType").asText("AVRO"), schema.path("schema").asText(), references);
  }

  private void addReferences(
      JsonNode schema, Map<String, String> texts, Set<String> begun, int depth)
      throws SchemaUnavailableException, UnreadableException {
    for (JsonNode reference : schema.path("references")) {
      String name = reference.path("name").asText();
      if (!begun.add(name)) {
        continue;
      }
      long held = texts.values().stream().mapToLong(String::length).sum();
      if (depth >= Values.MAX_NESTING
          || begun.size() > MOST_REFERENCES
          || held > RecordText.MAX_BYTES) {
        throw new UnreadableException(
            "the schema's references are past the limit of 1,000 schemas, 200 levels and 16 MiB");
      }
      // Old records still need a version that has been deleted, as long as the registry keeps it.
      String path =
          versionsOf(reference.path("subject").asText())
              + "/"
              + reference.path("version").asInt()
              + "?deleted=true";
      Answer answer = requests.send(path, null);
      if (answer.errorCode() == SUBJECT_NOT_FOUND || answer.errorCode() == VERSION_NOT_FOUND) {
        throw new UnreadableException(
            "the schema refers to "
                + Values.describe(name)
                + ", which "
                + registry
                + " does not have");
      }
      JsonNode referred = schemaIn(answer);
      addReferences(referred, texts, begun, depth + 1);
      texts.put(name, referred.path("schema").asText());
    }
  }

  private JsonNode schemaIn(Answer answer) throws SchemaUnavailableException {
    if (!answer.isSuccess() || !answer.body().path("schema").isTextual()) {
      throw requests.unusable(answer);
    }
    return answer.body();
  }

  private int idIn(Answer answer) throws SchemaUnavailableException {
    if (!answer.isSuccess() || !answer.body().path("id").isInt()) {
      throw requests.unusable(answer);
    }
    return answer.body().path("id").asInt();
  }

  private static String versionsOf(String subject) {
    return "/subjects/" + URLEncoder.encode(subject, UTF_8).replace("+", "%20") + "/versions";
  }
}
