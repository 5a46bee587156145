package dev.mullion.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.mullion.format.DataType;
import dev.mullion.format.DataType.Plain;
import dev.mullion.format.RecordLimits;
import dev.mullion.row.Values;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Works out the types of a message's fields. */
final class ProtoTypes {
  /** Messages may hold themselves, or each use the next twice. Past this, nothing is promised. */
  private static final int MOST_NESTED_FIELDS = 10_000;

  private final Set<Descriptor> enclosing = new HashSet<>();
  private int nestedFields;

  private ProtoTypes() {}

  static Map<String, DataType> ofFields(Descriptor message) throws IOException {
    return new ProtoTypes().members(message);
  }

  private Map<String, DataType> members(Descriptor message) throws IOException {
    enclosing.add(message);
    if (enclosing.size() > Values.MAX_NESTING) {
      throw RecordLimits.tooDeep("the Protobuf schema");
    }
    Map<String, DataType> members = new LinkedHashMap<>();
    for (FieldDescriptor field : ProtoRowReader.fieldsOf(message)) {
      DataType type;
      if (field.isMapField()) {
        type = new DataType.MapOf(ofOne(field.getMessageType().findFieldByNumber(2)));
      } else {
        type = field.isRepeated() ? new DataType.ListOf(ofOne(field)) : ofOne(field);
      }
      members.put(field.getName(), type);
    }
    enclosing.remove(message);
    return members;
  }

  private DataType ofOne(FieldDescriptor field) throws IOException {
    return switch (field.getJavaType()) {
      case INT, LONG -> Plain.INTEGER;
      case FLOAT, DOUBLE -> Plain.DOUBLE;
      case BOOLEAN -> Plain.BOOLEAN;
      case STRING, BYTE_STRING, ENUM -> Plain.TEXT;
      case MESSAGE -> ofMessage(field.getMessageType());
    };
  }

  private DataType ofMessage(Descriptor message) throws IOException {
    KnownMessage known = KnownMessage.of(message);
    if (known != null) {
      FieldDescriptor wrapped =
          known == KnownMessage.WRAPPER ? message.findFieldByName("value") : null;
      return wrapped == null || wrapped.getJavaType() == FieldDescriptor.JavaType.MESSAGE
          ? known.type
          : ofOne(wrapped);
    }
    nestedFields += message.getFields().size();
    return enclosing.contains(message) || nestedFields > MOST_NESTED_FIELDS
        ? Plain.ANY
        : new DataType.Struct(members(message));
  }
}
