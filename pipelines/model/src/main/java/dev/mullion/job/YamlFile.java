package dev.mullion.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.commons.lang3.StringUtils;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Parses a YAML file into {@link Setting}s. Nothing is constructed, so a tag runs no code. */
public final class YamlFile {
  private static final int LARGEST_BYTES = 3 << 20;
  private static final int MOST_NESTED = 250;
  private static final int LONGEST_LINE_SEARCHED = 500;

  private final Path file;
  private final Parameters parameters;
  private long size;

  private YamlFile(Path file, Parameters parameters) {
    this.file = file;
    this.parameters = parameters;
  }

  /** Reads {@code file}, whose values take their references from {@code parameters}. */
  public static Setting read(Path file, Parameters parameters) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST_BYTES + 1);
      if (bytes.length > LARGEST_BYTES) {
        throw new JobException(file + ": is over 3 MiB; name a job's YAML file, not its data");
      }
      return parse(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString(), file, parameters);
    } catch (NoSuchFileException e) {
      throw new JobException(file + ": no such file", e);
    } catch (CharacterCodingException e) {
      throw new JobException(file + ": is not UTF-8 text; save it as UTF-8", e);
    } catch (IOException e) {
      throw new JobException(file + ": cannot be read: " + e.getMessage(), e);
    }
  }

  /** Parses {@code text} as if it were the content of {@code file}. */
  public static Setting parse(String text, Path file, Parameters parameters) {
    try {
      Node root =
          new Compose(LoadSettings.builder().build())
              .composeString(text)
              .orElseThrow(() -> new JobException(file + ": the file is empty"));
      parameters.redactor().allow(file.toString());
      new YamlFile(file, parameters).measure(root, 0);
      return new Setting(file, root, parameters, "the file", root, root);
    } catch (MarkedYamlEngineException e) {
      int line = e.getProblemMark().map(Mark::getLine).orElse(0);
      String written =
          StringUtils.left(text.lines().skip(line).findFirst().orElse(""), LONGEST_LINE_SEARCHED);
      throw new JobException(
          "%s:%d: not valid YAML: %s%s".formatted(file, line + 1, e.getProblem(), fixFor(written)),
          e);
    } catch (YamlEngineException e) {
      throw new JobException(file + ": not valid YAML: " + e.getMessage(), e);
    } catch (StackOverflowError e) {
      throw new JobException(file + ": not valid YAML: its brackets nest too deeply", e);
    }
  }

  /** Follows aliases as a reader would, since a few of them can make a file vast or endless. */
  private void measure(Node node, int depth) {
    size += node instanceof ScalarNode scalar ? Math.max(1, scalar.getValue().length()) : 1;
    if (depth > MOST_NESTED) {
      throw tooMuch(
          node,
          "values may nest at most %d deep; look for an alias inside its own anchor"
              .formatted(MOST_NESTED));
    }
    if (size > LARGEST_BYTES) {
      throw tooMuch(
          node,
          "the file is over 3 MiB with its aliases written out; look for aliases that repeat each other");
    }
    if (node instanceof ScalarNode scalar) {
      parameters.noteUse(scalar);
    } else if (node instanceof SequenceNode list) {
      for (Node item : list.getValue()) {
        measure(item, depth + 1);
      }
    } else if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        measure(entry.getKeyNode(), depth + 1);
        measure(entry.getValueNode(), depth + 1);
      }
    }
  }

  private JobException tooMuch(Node node, String problem) {
    return new Setting(file, node, parameters, "the file", node, node).error(problem);
  }

  private static String fixFor(String line) {
    if (line.matches(" *\t.*")) {
      return "; indent with spaces, not tabs";
    }
    if (line.matches(".*[{\\[].*\\$\\{.*")) {
      return "; inside { } or [ ], put a value that holds ${...} in quotes";
    }
    if (line.matches(".*: +(\"[^\"]*\"|'[^']*') *[^ ,}#].*")) {
      return "; a value that starts with a quote must be quoted whole, as in '\"unit price\" > 0'";
    }
    return "; check the indentation, quotes and brackets on this line and the one before";
  }
}
