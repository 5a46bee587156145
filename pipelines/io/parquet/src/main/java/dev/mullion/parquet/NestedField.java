package dev.mullion.parquet;

import dev.mullion.format.Projection;
import dev.mullion.format.RecordLimits;
import dev.mullion.row.RowBuilder;
import dev.mullion.row.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts a list, a map or a nested record together again from its columns and their levels. */
final class NestedField {
  private enum Shape {
    LEAF,
    LIST,
    ITEM,
    MAP,
    RECORD
  }

  private final SchemaNode node;
  private final String name;
  private final Shape shape;
  private final RecordLimits limits;
  private final List<NestedField> children = new ArrayList<>();
  private final List<LeafColumn> columns = new ArrayList<>();
  private final RowBuilder holder = new RowBuilder();

  NestedField(
      SchemaNode node,
      Projection fields,
      Function<SchemaNode, LeafColumn> open,
      RecordLimits limits) {
    this(node, shapeOf(node), fields, open, limits);
  }

  private NestedField(
      SchemaNode node,
      Shape shape,
      Projection fields,
      Function<SchemaNode, LeafColumn> open,
      RecordLimits limits) {
    this.node = node;
    this.name = node.name();
    this.shape = shape;
    this.limits = limits;
    if (shape == Shape.LEAF) {
      columns.add(open.apply(node));
      return;
    }
    // What a job takes from a list's items or a map's values is not among the names that it gives.
    Projection inner = shape == Shape.RECORD && !node.isRepeated() ? fields : Projection.ALL;
    Predicate<String> keeps = inner.keeps();
    List<SchemaNode> kept =
        node.children().stream().filter(child -> keeps.test(child.name())).toList();
    for (SchemaNode child : kept.isEmpty() ? node.children() : kept) {
      Shape childShape = shapeOf(child);
      if (shape == Shape.MAP) {
        childShape = Shape.RECORD;
      } else if (shape == Shape.LIST && node.wrapsItems()) {
        childShape = Shape.ITEM;
      }
      NestedField field =
          new NestedField(child, childShape, inner.inside(child.name()), open, limits);
      children.add(field);
      columns.addAll(field.columns);
    }
  }

  private static Shape shapeOf(SchemaNode node) {
    if (node.conversion() != null) {
      return Shape.LEAF;
    }
    return node.isList() ? Shape.LIST : node.isMap() ? Shape.MAP : Shape.RECORD;
  }

  /** The next value of this field, whose parent is there. */
  @Nullable Object read() throws IOException {
    LeafColumn probe = columns.get(0);
    if (probe.definition() < node.defined()) {
      limits.spend(RecordLimits.VALUE_BYTES);
      for (LeafColumn column : columns) {
        column.skipAbsent(node.defined());
      }
      return node.isRepeated() ? List.of() : null;
    }
    if (!node.isRepeated()) {
      return readOne();
    }
    List<@Nullable Object> items = new ArrayList<>();
    do {
      items.add(readOne());
    } while (probe.repeatsAt(node.repetition()));
    return items;
  }

  private @Nullable Object readOne() throws IOException {
    if (shape == Shape.LEAF) {
      limits.spend(columns.get(0).put(holder));
      return holder.take();
    }
    if (shape == Shape.LIST || shape == Shape.ITEM) {
      return children.get(0).read();
    }
    limits.spend(RecordLimits.OBJECT_BYTES);
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    if (shape == Shape.RECORD) {
      for (NestedField child : children) {
        members.put(child.name, child.read());
      }
      return members;
    }
    NestedField entries = children.get(0);
    for (Object item : (List<?>) Objects.requireNonNull(entries.read())) {
      Map<?, ?> entry = (Map<?, ?>) item;
      Object key = entry.get(entries.children.get(0).name);
      members.put(
          key == null ? "null" : Values.keyText(key), entry.get(entries.children.get(1).name));
    }
    return members;
  }
}
