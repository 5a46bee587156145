package dev.mullion.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import dev.mullion.format.Floats;
import dev.mullion.format.Projection;
import dev.mullion.format.RecordLimits;
import dev.mullion.format.StoredValues;
import dev.mullion.row.Layout;
import dev.mullion.row.RowBuilder;
import dev.mullion.row.ValueSink;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads messages of one type as rows. The library's {@code DynamicMessage} would build every field,
 * without a limit, and would take a field of the wrong kind for an absent one.
 */
final class ProtoRowReader {

  private final Descriptor type;
  private final List<FieldDescriptor> kept;
  private final boolean[] isKept;
  private final Layout layout;
  private final Map<Descriptor, List<FieldDescriptor>> nestedFields = new HashMap<>();
  private final RecordLimits limits = new RecordLimits();
  private final RowBuilder holder = new RowBuilder();

  ProtoRowReader(Descriptor type, Projection fields) {
    Predicate<String> keeps = fields.keeps();
    this.type = type;
    this.kept = fieldsOf(type).stream().filter(field -> keeps.test(field.getName())).toList();
    this.layout = fields.layoutOf(kept.stream().map(FieldDescriptor::getName).toList());
    this.isKept = new boolean[type.getFields().size()];
    kept.forEach(field -> isKept[field.getIndex()] = true);
  }

  /** In the order of their numbers, which is the same for a descriptor set and for its text. */
  static List<FieldDescriptor> fieldsOf(Descriptor message) {
    return message.getFields().stream()
        .sorted(Comparator.comparingInt(FieldDescriptor::getNumber))
        .toList();
  }

  void read(byte[] message, int start, ValueSink out) throws IOException {
    limits.begin();
    try {
      @Nullable Object[] found =
          scan(type, CodedInputStream.newInstance(message, start, message.length - start), isKept);
      out.begin(layout);
      for (FieldDescriptor field : kept) {
        out.value(valueOf(field, found[field.getIndex()]));
      }
    } catch (InvalidProtocolBufferException e) {
      throw misfit("it is cut short or garbled");
    }
  }

  /** Each field's value as the library gives it, or a list of those. A message is its bytes. */
  private @Nullable Object[] scan(
      Descriptor message, CodedInputStream in, boolean @Nullable [] wanted) throws IOException {
    @Nullable Object[] found = new Object[message.getFields().size()];
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      FieldDescriptor field = message.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
      int wireType = WireFormat.getTagWireType(tag);
      boolean packed = field != null && wireType != field.getLiteType().getWireType();
      if (field != null) {
        if (packed && !(field.isPackable() && wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED)) {
          throw misfit("the field " + field.getName() + " holds another type");
        }
        clearOtherChoices(field, found);
      }
      if (field == null || (wanted != null && !wanted[field.getIndex()])) {
        if (!in.skipField(tag)) {
          throw misfit("a group ends that never began");
        }
      } else if (packed) {
        int outer = in.pushLimit(in.readRawVarint32());
        while (in.getBytesUntilLimit() > 0) {
          add(field, readOne(field, in), found);
        }
        in.popLimit(outer);
      } else {
        add(field, readOne(field, in), found);
      }
    }
    return found;
  }

  private static void clearOtherChoices(FieldDescriptor field, @Nullable Object[] found) {
    OneofDescriptor choice = field.getContainingOneof();
    for (int i = 0; choice != null && i < choice.getFieldCount(); i++) {
      if (!choice.getField(i).equals(field)) {
        found[choice.getField(i).getIndex()] = null;
      }
    }
  }

  private void add(FieldDescriptor field, Object value, @Nullable Object[] found)
      throws IOException {
    Object before = found[field.getIndex()];
    if (field.isRepeated()) {
      limits.spend(RecordLimits.VALUE_BYTES);
      Items items = before == null ? new Items(new ArrayList<>()) : (Items) before;
      items.values.add(value);
      found[field.getIndex()] = items;
    } else if (before != null && field.getType() == FieldDescriptor.Type.MESSAGE) {
      // A message that comes in parts is the sum of them.
      found[field.getIndex()] = ((ByteString) before).concat((ByteString) value);
    } else {
      found[field.getIndex()] = value;
    }
  }

  private record Items(List<Object> values) {}

  private static Object readOne(FieldDescriptor field, CodedInputStream in) throws IOException {
    return switch (field.getType()) {
      case DOUBLE -> in.readDouble();
      case FLOAT -> in.readFloat();
      case INT32, UINT32, ENUM -> in.readInt32();
      case INT64, UINT64 -> in.readInt64();
      case SINT32 -> in.readSInt32();
      case SINT64 -> in.readSInt64();
      case FIXED32, SFIXED32 -> in.readFixed32();
      case FIXED64, SFIXED64 -> in.readFixed64();
      case BOOL -> in.readBool();
      case STRING, BYTES, MESSAGE -> in.readBytes();
      case GROUP ->
          throw new IOException(
              "the field "
                  + field.getName()
                  + " is a group, which cannot be read; use a nested message");
    };
  }

  private @Nullable Object valueOf(FieldDescriptor field, @Nullable Object found)
      throws IOException {
    if (field.isRepeated()) {
      List<@Nullable Object> items = new ArrayList<>();
      for (Object item : found == null ? List.of() : ((Items) found).values) {
        items.add(convert(field, item));
      }
      return field.isMapField() ? asMap(items) : items;
    }
    if (found != null) {
      return convert(field, found);
    }
    // A field that cannot tell "not set" from zero is left out of the message when it is zero.
    boolean isEntry = field.getContainingType().getOptions().getMapEntry();
    boolean isNull =
        field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
            || (field.hasPresence() && !field.hasDefaultValue() && !isEntry);
    return isNull ? null : convert(field, field.getDefaultValue());
  }

  private static Map<String, @Nullable Object> asMap(List<@Nullable Object> entries) {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    for (Object entry : entries) {
      Map<?, ?> pair = (Map<?, ?>) Objects.requireNonNull(entry);
      members.put(String.valueOf(pair.get("key")), pair.get("value"));
    }
    return members;
  }

  private @Nullable Object convert(FieldDescriptor field, Object value) throws IOException {
    String name = field.getName();
    return switch (field.getType()) {
      case DOUBLE -> Floats.decimal((double) (Double) value, name);
      case FLOAT -> Floats.decimal((float) (Float) value, name);
      case UINT32, FIXED32 -> BigDecimal.valueOf(Integer.toUnsignedLong((Integer) value));
      case UINT64, FIXED64 -> StoredValues.unsigned((Long) value);
      case INT32, SINT32, SFIXED32, INT64, SINT64, SFIXED64 ->
          BigDecimal.valueOf(((Number) value).longValue());
      case BOOL -> value;
      case ENUM -> {
        Object symbol =
            value instanceof Integer number ? field.getEnumType().findValueByNumber(number) : value;
        yield symbol instanceof EnumValueDescriptor known ? known.getName() : value.toString();
      }
      case STRING -> value instanceof ByteString bytes ? text(bytes.toByteArray(), name) : value;
      case BYTES -> bytes(field, ((ByteString) value).toByteArray());
      case MESSAGE, GROUP -> message(field.getMessageType(), (ByteString) value, name);
    };
  }

  private @Nullable Object text(byte[] bytes, String field) {
    StoredValues.text(bytes, 0, bytes.length, field, holder);
    return holder.take();
  }

  private @Nullable Object bytes(FieldDescriptor field, byte[] bytes) {
    if (KnownMessage.of(field.getContainingType()) != KnownMessage.DECIMAL) {
      return StoredValues.bytes(bytes, 0, bytes.length, field.getName());
    } else if (bytes.length == 0) {
      return BigDecimal.ZERO;
    }
    StoredValues.decimal(bytes, 0, bytes.length, 0, "a decimal", holder);
    return holder.take();
  }

  private @Nullable Object message(Descriptor message, ByteString bytes, String name)
      throws IOException {
    List<FieldDescriptor> fields = nestedFields.computeIfAbsent(message, ProtoRowReader::fieldsOf);
    limits.enter();
    limits.spend(RecordLimits.OBJECT_BYTES + (long) RecordLimits.VALUE_BYTES * fields.size());
    CodedInputStream in = bytes.newCodedInput();
    // Or each level of nesting would copy all that is inside it.
    in.enableAliasing(true);
    @Nullable Object[] found = scan(message, in, null);
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    for (FieldDescriptor field : fields) {
      members.put(field.getName(), valueOf(field, found[field.getIndex()]));
    }
    limits.leave();
    KnownMessage known = KnownMessage.of(message);
    return known == null ? members : known.valueOf(members, name);
  }

  private static IOException misfit(String how) {
    return new IOException("the Protobuf data does not match its schema: " + how);
  }
}
