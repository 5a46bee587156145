package dev.mullion.parquet;

import dev.mullion.format.DataType;
import dev.mullion.format.RecordLimits;
import dev.mullion.row.Values;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A field of a file's schema, at any depth.
 *
 * @param path its names from the top, joined by dots
 * @param defined the definition level from which it is there
 * @param repetition the repetition level of its innermost repeated ancestor, or its own
 * @param column a leaf's place among a row group's columns
 * @param conversion null unless it is a leaf
 */
record SchemaNode(
    SchemaElement element,
    String path,
    int defined,
    int repetition,
    List<SchemaNode> children,
    int column,
    @Nullable Conversion conversion) {

  /** Builds the tree, which a footer lists depth first. */
  static SchemaNode root(List<SchemaElement> elements, ZoneId zone) throws IOException {
    Deque<SchemaElement> rest = new ArrayDeque<>(elements);
    SchemaNode root = new Builder(rest, zone).next("", 0, 0, 0);
    if (!rest.isEmpty() || root.conversion != null) {
      throw new DamagedParquetException("its schema is not a tree");
    }
    return root;
  }

  private static final class Builder {
    private final Deque<SchemaElement> rest;
    private final ZoneId zone;
    private int columns;

    Builder(Deque<SchemaElement> rest, ZoneId zone) {
      this.rest = rest;
      this.zone = zone;
    }

    SchemaNode next(String parent, int definedAbove, int repetitionAbove, int depth)
        throws IOException {
      SchemaElement element = rest.poll();
      if (element == null) {
        throw new DamagedParquetException("its schema is not a tree");
      }
      if (depth > Values.MAX_NESTING) {
        throw RecordLimits.tooDeep("the Parquet file's schema");
      }
      FieldRepetitionType how =
          depth == 0 ? FieldRepetitionType.REQUIRED : element.getRepetition_type();
      if (how == null) {
        throw new DamagedParquetException("a field of its schema is incomplete");
      }
      String path =
          Values.shorten(depth <= 1 ? element.getName() : parent + "." + element.getName(), 200);
      int defined = definedAbove + (how == FieldRepetitionType.REQUIRED ? 0 : 1);
      int repetition = repetitionAbove + (how == FieldRepetitionType.REPEATED ? 1 : 0);
      if (element.isSetType() && element.getNum_children() == 0) {
        return new SchemaNode(
            element,
            path,
            defined,
            repetition,
            List.of(),
            columns++,
            Conversion.of(element, path, zone));
      }
      List<SchemaNode> children = new ArrayList<>();
      Set<String> names = new HashSet<>();
      for (int i = 0; i < element.getNum_children(); i++) {
        SchemaNode child = next(path, defined, repetition, depth + 1);
        if (!names.add(child.name())) {
          throw new IOException(
              "the Parquet file has two columns named "
                  + Values.describe(child.path)
                  + "; rename one");
        }
        children.add(child);
      }
      if (children.isEmpty() && depth > 0) {
        throw new DamagedParquetException("the field " + Values.describe(path) + " has no type");
      }
      return new SchemaNode(element, path, defined, repetition, children, -1, null);
    }
  }

  String name() {
    return Values.composed(element.getName());
  }

  boolean isRepeated() {
    return element.getRepetition_type() == FieldRepetitionType.REPEATED;
  }

  /** Whether this only wraps its one repeated child as a list. */
  boolean isList() {
    return wrapsRepeated()
        && (element.getConverted_type() == ConvertedType.LIST
            || (element.isSetLogicalType() && element.getLogicalType().isSetLIST()));
  }

  /** Whether its one repeated child holds keys and values. */
  boolean isMap() {
    return wrapsRepeated()
        && children.get(0).children.size() == 2
        && (element.getConverted_type() == ConvertedType.MAP
            || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE
            || (element.isSetLogicalType() && element.getLogicalType().isSetMAP()));
  }

  private boolean wrapsRepeated() {
    return children.size() == 1 && children.get(0).isRepeated();
  }

  /** Whether a list's repeated child only wraps the item. In older files it is the item itself. */
  boolean wrapsItems() {
    SchemaNode repeated = children.get(0);
    return repeated.children.size() == 1
        && !repeated.children.get(0).isRepeated()
        && !repeated.name().equals("array")
        && !repeated.name().equals(name() + "_tuple");
  }

  List<SchemaNode> leaves() {
    return conversion != null
        ? List.of(this)
        : children.stream().flatMap(child -> child.leaves().stream()).toList();
  }

  Map<String, DataType> memberTypes() {
    Map<String, DataType> types = new LinkedHashMap<>();
    children.forEach(child -> types.put(child.name(), child.type()));
    return types;
  }

  private DataType type() {
    return isRepeated() ? new DataType.ListOf(typeOfOne()) : typeOfOne();
  }

  private DataType typeOfOne() {
    if (conversion != null) {
      return conversion.type();
    } else if (isList()) {
      SchemaNode repeated = children.get(0);
      return wrapsItems() ? new DataType.ListOf(repeated.children.get(0).type()) : repeated.type();
    } else if (isMap()) {
      return new DataType.MapOf(children.get(0).children.get(1).type());
    }
    return new DataType.Struct(memberTypes());
  }
}
