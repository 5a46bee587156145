package dev.mullion.job;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** Puts {@code ${name}} and {@code ${env:NAME}} into values. A doubled dollar escapes one. */
public final class Parameters {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{([^}]*)(}?)");
  private static final String ENVIRONMENT = "env:";
  private static final int MOST_NESTED = 100;
  private static final long MOST_INSERTED = 3 << 20;

  private final Map<String, String> given;
  private final Function<String, @Nullable String> environment;
  private final Map<String, Setting> defaults = new LinkedHashMap<>();
  private final Set<String> used = new HashSet<>();
  private final Set<String> expanding = new HashSet<>();
  private final Redactor redactor = new Redactor();
  private final IdentityHashMap<Node, Integer> uses = new IdentityHashMap<>();
  private final IdentityHashMap<Node, Expanded> expansions = new IdentityHashMap<>();
  private long inserted;

  /**
   * Creates the parameters of one job.
   *
   * @param given the values of {@code --set}
   * @param environment gives a variable's value, or null
   */
  public Parameters(Map<String, String> given, Function<String, @Nullable String> environment) {
    this.given = Map.copyOf(given);
    this.environment = environment;
  }

  /** No {@code --set} and an empty environment. */
  public static Parameters none() {
    return new Parameters(Map.of(), name -> null);
  }

  /** Knows every value that has been read from the environment so far. */
  /** The values of {@code --set}. */
  public Map<String, String> given() {
    return given;
  }

  public Redactor redactor() {
    return redactor;
  }

  /** Takes the job's {@code params} as defaults. */
  public void declare(Settings params) {
    defaults.putAll(params.entries());
  }

  /** Refuses a {@code --set} that changed nothing. Call it once the whole job has been read. */
  public void refuseUnused() {
    Set<String> known = new TreeSet<>(used);
    known.addAll(defaults.keySet());
    for (String name : new TreeSet<>(given.keySet())) {
      if (!known.contains(name)) {
        throw new JobException(
            "--set %s: the job has no parameter \"%s\"; %s"
                .formatted(name, name, Spelling.suggest(name, known)));
      }
    }
  }

  /** Notes a place where the file has {@code value}, or an alias that leads to it. */
  synchronized void noteUse(ScalarNode value) {
    if (uses.merge(value, 1, Integer::sum) == 1) {
      redactor.allow(value.getValue());
    }
  }

  /** The values from the environment that have been put into {@code value} so far. */
  synchronized Set<String> secretsIn(Node value) {
    return expansions.getOrDefault(value, Expanded.written("")).stretches().stream()
        .filter(stretch -> stretch.from() == Expanded.From.ENVIRONMENT)
        .map(Expanded.Stretch::text)
        .collect(Collectors.toSet());
  }

  /**
   * Fills in each value once, so that a parameter costs only its length however often it is used.
   */
  synchronized Expanded expand(ScalarNode value, Setting at) {
    Expanded known = expansions.get(value);
    if (known == null) {
      known = expand(value.getValue(), uses.getOrDefault(value, 1), at);
      expansions.put(value, known);
    }
    return known;
  }

  private Expanded expand(String text, int copies, Setting at) {
    List<Expanded> parts = new ArrayList<>();
    Matcher reference = REFERENCE.matcher(text);
    int end = 0;
    while (reference.find()) {
      parts.add(Expanded.written(text.substring(end, reference.start())));
      end = reference.end();
      if (reference.group(1) == null) {
        parts.add(Expanded.written("${"));
      } else if (reference.group(2).isEmpty()) {
        throw at.error(
            "\"" + reference.group() + "\" lacks its closing }; for a plain ${ write $${");
      } else {
        Expanded value = valueOf(reference.group(1).strip(), at);
        inserted += (long) copies * Math.max(value.text().length(), value.shown().length());
        if (inserted > MOST_INSERTED) {
          throw at.error(
              "parameters may put at most 3 MiB of text into a job, and %s passes that; look for parameters that repeat each other"
                  .formatted(reference.group()));
        }
        parts.add(value);
      }
    }
    parts.add(Expanded.written(text.substring(end)));
    return Expanded.join(parts);
  }

  private Expanded valueOf(String name, Setting at) {
    if (name.startsWith(ENVIRONMENT)) {
      return fromEnvironment(name.substring(ENVIRONMENT.length()), at);
    }
    used.add(name);
    String value = given.get(name);
    if (value != null) {
      return Expanded.of(value, value, Expanded.From.COMMAND_LINE);
    }
    Setting fallback = defaults.get(name);
    if (fallback == null || fallback.isEmpty()) {
      Set<String> others = new TreeSet<>(defaults.keySet());
      others.remove(name);
      String fix =
          Spelling.nearest(name, others)
              .map(near -> "did you mean ${" + near + "}?")
              .orElse("pass --set " + name + "=VALUE, or give it a default under params");
      throw at.error("${" + name + "} has no value; " + fix);
    }
    if (expanding.size() == MOST_NESTED) {
      throw at.error(
          "parameters may refer to each other at most %d deep, and ${%s} is deeper; give it a plain value"
              .formatted(MOST_NESTED, name));
    }
    if (!expanding.add(name)) {
      throw fallback.error("the parameter \"" + name + "\" is defined by itself; give it a value");
    }
    try {
      return fallback.expanded();
    } finally {
      expanding.remove(name);
    }
  }

  private Expanded fromEnvironment(String variable, Setting at) {
    String value = environment.apply(variable);
    if (value == null) {
      throw at.error("the environment variable " + variable + " is not set; export it first");
    }
    String placeholder = "${" + ENVIRONMENT + variable + "}";
    redactor.hide(value, placeholder);
    return Expanded.of(value, placeholder, Expanded.From.ENVIRONMENT);
  }
}
