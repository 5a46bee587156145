package dev.mullion.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.storage.StoragePath;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * One value of a YAML file, which knows its name, file and line.
 *
 * <p>A value has no type until it is read as one, so {@code no} and {@code 007} stay as written.
 * Each reader throws a {@link JobException} that gives the place, the value and the fix.
 */
public final class Setting {
  private static final int MOST_DIGITS = 1_000;

  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+://");

  private final Path file;
  private final Node root;
  private final Parameters parameters;
  private final String name;
  private final Node start;
  private final Node node;

  Setting(Path file, Node root, Parameters parameters, String name, Node start, Node node) {
    this.file = file;
    this.root = root;
    this.parameters = parameters;
    this.name = name;
    this.start = start;
    this.node = node;
  }

  /** The key that this is the value of, or that its list is. */
  public String name() {
    return name;
  }

  /** The file and line, as {@code job.yaml:7}. */
  public String location() {
    return file + ":" + start.getStartMark().map(mark -> mark.getLine() + 1).orElse(1);
  }

  /** A mistake on this line: {@code job.yaml:7: MESSAGE}. */
  public JobException error(String message) {
    return new JobException(
        location() + ": " + parameters.redactor().scrub(message, parameters.secretsIn(node)));
  }

  /** A mistake in this value: {@code job.yaml:7: size "5" PROBLEM}. */
  public JobException invalid(String problem) {
    return error(name + (node instanceof ScalarNode ? " \"" + this + "\" " : " ") + problem);
  }

  public boolean isMapping() {
    return node instanceof MappingNode;
  }

  public boolean isList() {
    return node instanceof SequenceNode;
  }

  /** Whether nothing follows the key. */
  public boolean isEmpty() {
    return node instanceof ScalarNode scalar && scalar.isPlain() && scalar.getValue().isEmpty();
  }

  /** Whether this is a single value written in quotes or as a block, which YAML takes as text. */
  public boolean isQuoted() {
    return node instanceof ScalarNode scalar && !scalar.isPlain();
  }

  /** Whether this single value, as written, refers to a parameter or to the environment. */
  public boolean hasReference() {
    return node instanceof ScalarNode scalar && scalar.getValue().replace("$${", "").contains("${");
  }

  /** Whether this is the single value {@code word}. */
  public boolean is(String word) {
    return node instanceof ScalarNode && !isEmpty() && text().equals(word);
  }

  /** The value, with parameters put in. */
  public String text() {
    return expanded().text();
  }

  /** The value, for a setting that may hold a password or a token. */
  public Secret secret() {
    Expanded value = expanded();
    return new Secret(value.text(), value.shown());
  }

  /** {@code true} or {@code false}. */
  public boolean flag() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw invalid("must be true or false");
    };
  }

  /** A whole number from {@code least} to {@code most}. */
  public long wholeNumber(long least, long most) {
    String digits = text().strip().replace("_", "");
    if (digits.matches("[-+]?\\d{1,19}")) {
      BigDecimal value = new BigDecimal(digits);
      if (value.compareTo(BigDecimal.valueOf(least)) >= 0
          && value.compareTo(BigDecimal.valueOf(most)) <= 0) {
        return value.longValueExact();
      }
    }
    throw invalid("must be a whole number from " + least + " to " + most);
  }

  /** A whole number of at least 1. */
  public int count() {
    return (int) wholeNumber(1, Integer.MAX_VALUE);
  }

  public BigDecimal number() {
    if (text().length() > MOST_DIGITS) {
      throw error(name + " must be a number of at most 1,000 digits");
    }
    try {
      return new BigDecimal(text().strip());
    } catch (NumberFormatException e) {
      throw invalid("must be a number, such as 0.25");
    }
  }

  /** One of {@code choices}. */
  public String oneOf(String... choices) {
    List<String> known = List.of(choices);
    if (!known.contains(text())) {
      throw invalid("is not known; " + Spelling.suggest(text(), known));
    }
    return text();
  }

  /** A constant of {@code type}, written in lower case. */
  public <E extends Enum<E>> E oneOf(Class<E> type) {
    String[] words =
        Arrays.stream(type.getEnumConstants())
            .map(constant -> constant.name().toLowerCase(Locale.ROOT))
            .toArray(String[]::new);
    return Enum.valueOf(type, oneOf(words).toUpperCase(Locale.ROOT));
  }

  /** A length of time that may be in calendar months, and of either sign. */
  public Span span() {
    try {
      return Span.parse(text());
    } catch (IllegalArgumentException e) {
      throw invalid(String.valueOf(e.getMessage()));
    }
  }

  /** A fixed length of time, of either sign. */
  public Duration signedDuration() {
    Span span = span();
    if (span.months() != 0) {
      throw invalid(
          "must have a fixed length, which a month has not; use " + 30L * span.months() + "d");
    }
    return Duration.ofMillis(span.millis());
  }

  /** A fixed length of time, zero or more. */
  public Duration duration() {
    Duration length = signedDuration();
    if (length.isNegative()) {
      throw invalid("must not be negative");
    }
    return length;
  }

  /** A fixed length of time, more than zero. */
  public Duration positiveDuration() {
    Duration length = signedDuration();
    if (length.isNegative() || length.isZero()) {
      throw invalid("must be longer than zero");
    }
    return length;
  }

  /** A {@linkplain #positiveDuration positive duration}, or empty for {@code never}. */
  public Optional<Duration> durationOrNever() {
    return is("never") ? Optional.empty() : Optional.of(positiveDuration());
  }

  public ZoneId zone() {
    try {
      return ZoneId.of(text());
    } catch (DateTimeException e) {
      throw invalid(
          "is not a time zone; "
              + Spelling.nearest(text(), ZoneId.getAvailableZoneIds())
                  .map(near -> "did you mean \"" + near + "\"?")
                  .orElse("write one as Europe/London, UTC or +05:30"));
    }
  }

  /** An ISO 8601 date, or date and time, which is in {@code zone} unless it has an offset. */
  public Instant instant(ZoneId zone) {
    String iso = text().strip().replace(' ', 'T');
    try {
      if (!iso.contains("T")) {
        return LocalDate.parse(iso).atStartOfDay(zone).toInstant();
      }
      TemporalAccessor time =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(iso, ZonedDateTime::from, LocalDateTime::from);
      return time instanceof LocalDateTime local
          ? local.atZone(zone).toInstant()
          : Instant.from(time);
    } catch (DateTimeException e) {
      throw invalid("is not a time; write one as 2024-01-31T09:00:00Z or 2024-01-31");
    }
  }

  /** The path, starting at {@link #folder} if it is relative. */
  public Path path() {
    if (text().isEmpty()) {
      throw invalid("must be a path");
    }
    try {
      return folder().resolve(text());
    } catch (InvalidPathException e) {
      throw invalid("is not a path: " + e.getReason());
    }
  }

  /** Whether the value begins with a scheme, as {@code s3://bucket/key} does. */
  public boolean isUrl() {
    return SCHEME.matcher(text()).lookingAt();
  }

  /**
   * The {@link #path}, or the object that {@code s3://} names in the store of the job's {@code s3}.
   */
  public StoragePath storagePath() {
    return isUrl()
        ? S3Settings.path(
            this, new Setting(file, root, parameters, "the file", root, root).settings())
        : StoragePath.of(path());
  }

  /**
   * Where a relative path or glob in this value starts: the file's folder or, if the value begins
   * with text from {@code --set} or the environment, the working directory (the empty path).
   */
  public Path folder() {
    Path parent = file.getParent();
    return parent == null || expanded().startsOutside() ? Path.of("") : parent;
  }

  /** The items of a list, or this value alone. */
  public List<Setting> list() {
    if (node instanceof SequenceNode sequence) {
      return sequence.getValue().stream()
          .map(item -> new Setting(file, root, parameters, name, item, item))
          .toList();
    }
    return List.of(this);
  }

  /** The keys and values of a mapping. */
  public Settings settings() {
    if (!(node instanceof MappingNode mapping)) {
      throw isEmpty()
          ? error(name + " has no settings; indent them on the lines below it")
          : invalid("must hold settings, written as {name: value} or on indented lines");
    }
    Map<String, Setting> entries = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      Setting value = entry(entry);
      Setting earlier = entries.put(value.name, value);
      if (earlier != null) {
        throw value.error(
            "\"%s\" is given twice, first at %s; keep one"
                .formatted(value.name, earlier.location()));
      }
    }
    return new Settings(this, entries, Set.of());
  }

  private Setting entry(NodeTuple entry) {
    if (!(entry.getKeyNode() instanceof ScalarNode key)) {
      throw error("a key under " + name + " is a list or a mapping; write a plain name");
    }
    Setting value = new Setting(file, root, parameters, key.getValue(), key, entry.getValueNode());
    if (value.isEmpty() && key.getValue().contains(")")) {
      throw value.error(
          "inside { } a comma ends a value, which left \"%s\" on its own; put the expression in quotes"
              .formatted(key.getValue()));
    }
    return value;
  }

  /** The value, for a reader that must keep text from outside the file from becoming syntax. */
  public Expanded expanded() {
    if (!(node instanceof ScalarNode scalar)) {
      throw error(name + " must be a single value, not a " + (isList() ? "list" : "mapping"));
    }
    if (isEmpty()) {
      throw error(name + " has no value; give it one or remove it");
    }
    if (!UTF_8.newEncoder().canEncode(scalar.getValue())) {
      throw error(
          name
              + " has an escape for half of a surrogate pair, which is no character; write both halves or neither");
    }
    return parameters.expand(scalar, this);
  }

  /** The value as it may be printed: with parameters put in, but nothing from the environment. */
  @Override
  public String toString() {
    if (isList()) {
      return list().toString();
    }
    if (isMapping()) {
      return settings().toString();
    }
    return isEmpty() ? "" : expanded().shown();
  }
}
