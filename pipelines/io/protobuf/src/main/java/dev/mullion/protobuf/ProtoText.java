package dev.mullion.protobuf;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.squareup.wire.schema.Field.Label;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import dev.mullion.format.RecordLimits;
import dev.mullion.row.Values;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes a descriptor of a {@code .proto} file's text, which is how a registry gives a schema. */
final class ProtoText {
  private static final Pattern MAP = Pattern.compile("map<\\s*([\\w.]+)\\s*,\\s*([\\w.]+)\\s*>");
  private static final Set<String> SCALARS =
      Set.of(
          "double",
          "float",
          "int32",
          "int64",
          "uint32",
          "uint64",
          "sint32",
          "sint64",
          "fixed32",
          "fixed64",
          "sfixed32",
          "sfixed64",
          "bool",
          "string",
          "bytes");

  private ProtoText() {}

  static FileDescriptorProto parse(String name, String text) throws IOException {
    ProtoFileElement source;
    try {
      source = ProtoParser.Companion.parse(Location.get(name), text);
    } catch (StackOverflowError e) {
      throw RecordLimits.tooDeep("the Protobuf schema");
    } catch (RuntimeException e) {
      throw new IOException(
          "the Protobuf schema is not valid: " + Values.describe(String.valueOf(e.getMessage())));
    }
    var file =
        FileDescriptorProto.newBuilder()
            .setName(name)
            .setSyntax(Objects.toString(source.getSyntax(), "proto2"));
    if (source.getPackageName() != null) {
      file.setPackage(source.getPackageName());
    }
    for (String imported : source.getPublicImports()) {
      file.addPublicDependency(file.getDependencyCount()).addDependency(imported);
    }
    file.addAllDependency(source.getImports()).addAllDependency(source.getWeakImports());
    for (TypeElement type : source.getTypes()) {
      if (type instanceof MessageElement message) {
        file.addMessageType(message(message, 1));
      } else {
        file.addEnumType(enumeration((EnumElement) type));
      }
    }
    return file.build();
  }

  private static DescriptorProto message(MessageElement source, int depth) throws IOException {
    if (depth > Values.MAX_NESTING) {
      throw RecordLimits.tooDeep("the Protobuf schema");
    }
    if (!source.getGroups().isEmpty()
        || source.getOneOfs().stream().anyMatch(choice -> !choice.getGroups().isEmpty())) {
      throw new IOException(
          "the message "
              + source.getName()
              + " has a group, which cannot be read; use a nested message");
    }
    var message = DescriptorProto.newBuilder().setName(source.getName());
    // These come before the entries of maps, since a record's indexes count only what the text has.
    for (TypeElement type : source.getNestedTypes()) {
      if (type instanceof MessageElement nested) {
        message.addNestedType(message(nested, depth + 1));
      } else {
        message.addEnumType(enumeration((EnumElement) type));
      }
    }
    for (FieldElement field : source.getFields()) {
      if (field.getLabel() == Label.OPTIONAL) {
        // As protoc does, so that it is null when it is not set.
        addChoice("_" + field.getName(), List.of(field), message);
      } else {
        message.addField(field(field, message));
      }
    }
    for (OneOfElement choice : source.getOneOfs()) {
      addChoice(choice.getName(), choice.getFields(), message);
    }
    return message.build();
  }

  private static void addChoice(
      String name, List<FieldElement> fields, DescriptorProto.Builder message) {
    int index = message.getOneofDeclCount();
    message.addOneofDeclBuilder().setName(name);
    fields.forEach(field -> message.addField(field(field, message).setOneofIndex(index)));
  }

  private static FieldDescriptorProto.Builder field(
      FieldElement source, DescriptorProto.Builder message) {
    Matcher map = MAP.matcher(source.getType());
    String type = source.getType();
    if (map.matches()) {
      type = "Entry_" + source.getName();
      var entry = message.addNestedTypeBuilder().setName(type);
      entry
          .addField(typed("key", 1, map.group(1)))
          .addField(typed("value", 2, map.group(2)))
          .getOptionsBuilder()
          .setMapEntry(true);
    }
    var field = typed(source.getName(), source.getTag(), type);
    if (map.matches() || source.getLabel() == Label.REPEATED) {
      field.setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
    } else if (source.getDefaultValue() != null) {
      field.setDefaultValue(source.getDefaultValue());
    }
    return field;
  }

  private static FieldDescriptorProto.Builder typed(String name, int number, String type) {
    var field =
        FieldDescriptorProto.newBuilder()
            .setName(name)
            .setNumber(number)
            .setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
    return SCALARS.contains(type)
        ? field.setType(FieldDescriptorProto.Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)))
        : field.setTypeName(type);
  }

  private static EnumDescriptorProto enumeration(EnumElement source) {
    var values = EnumDescriptorProto.newBuilder().setName(source.getName());
    source
        .getConstants()
        .forEach(
            constant ->
                values.addValueBuilder().setName(constant.getName()).setNumber(constant.getTag()));
    return values.build();
  }
}
