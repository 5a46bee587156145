package dev.mullion.protobuf;

import com.google.protobuf.AnyProto;
import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.WrappersProto;
import dev.mullion.format.RecordLimits;
import dev.mullion.row.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Links Protobuf files to those that they import. */
final class ProtoFiles {
  private static final List<FileDescriptor> WELL_KNOWN =
      List.of(
          AnyProto.getDescriptor(),
          DurationProto.getDescriptor(),
          EmptyProto.getDescriptor(),
          FieldMaskProto.getDescriptor(),
          StructProto.getDescriptor(),
          TimestampProto.getDescriptor(),
          WrappersProto.getDescriptor());

  /** Confluent's registry has these built in, so its schemas import them with no reference. */
  private static final Map<String, String> BUILT_IN =
      Map.of(
          "confluent/type/decimal.proto",
              "package confluent.type; message Decimal { bytes value = 1; uint32 precision = 2; int32 scale = 3; }",
          "google/type/date.proto",
              "package google.type; message Date { int32 year = 1; int32 month = 2; int32 day = 3; }",
          "google/type/timeofday.proto",
              "package google.type; message TimeOfDay { int32 hours = 1; int32 minutes = 2; int32 seconds = 3; int32 nanos = 4; }",
          "google/type/money.proto",
              "package google.type; message Money { string currency_code = 1; int64 units = 2; int32 nanos = 3; }",
          "google/type/latlng.proto",
              "package google.type; message LatLng { double latitude = 1; double longitude = 2; }");

  private final Map<String, FileDescriptorProto> given = new LinkedHashMap<>();
  private final Map<String, FileDescriptor> linked = new HashMap<>();
  private final Set<String> absent = new LinkedHashSet<>();

  private ProtoFiles() {
    WELL_KNOWN.forEach(file -> linked.put(file.getName(), file));
  }

  /** The text of a file, with that of its imports by their names. */
  static FileDescriptor ofText(String text, Map<String, String> imports) throws IOException {
    ProtoFiles files = new ProtoFiles();
    for (Map.Entry<String, String> one : imports.entrySet()) {
      files.given.put(one.getKey(), ProtoText.parse(one.getKey(), one.getValue()));
    }
    return files.link(ProtoText.parse("schema", text), 0);
  }

  static List<FileDescriptor> ofDescriptorSet(ByteString set) throws IOException {
    ProtoFiles files = new ProtoFiles();
    try {
      FileDescriptorSet.parseFrom(set)
          .getFileList()
          .forEach(file -> files.given.put(file.getName(), file));
    } catch (InvalidProtocolBufferException e) {
      throw new IOException(
          "it is not a descriptor set; make one with protoc --include_imports --descriptor_set_out, or name a .proto file");
    }
    List<FileDescriptor> all = new ArrayList<>();
    for (String name : files.given.keySet()) {
      all.add(Objects.requireNonNull(files.named(name, 0)));
    }
    return all;
  }

  private @Nullable FileDescriptor named(String name, int depth) throws IOException {
    FileDescriptor file = linked.get(name);
    if (file == null) {
      FileDescriptorProto source = given.get(name);
      if (source == null && BUILT_IN.containsKey(name)) {
        source = ProtoText.parse(name, "syntax = \"proto3\"; " + BUILT_IN.get(name));
      }
      if (source != null) {
        file = link(source, depth);
        linked.put(name, file);
      }
    }
    return file;
  }

  /** An import that is absent may be only for options, so it matters only if a field needs it. */
  private FileDescriptor link(FileDescriptorProto file, int depth) throws IOException {
    if (depth > Values.MAX_NESTING) {
      throw RecordLimits.tooDeep("the chain of the Protobuf schema's imports");
    }
    var present =
        file.toBuilder()
            .clearDependency()
            .clearPublicDependency()
            .clearWeakDependency()
            .clearExtension()
            .clearService();
    List<FileDescriptor> imports = new ArrayList<>();
    for (int i = 0; i < file.getDependencyCount(); i++) {
      FileDescriptor imported = named(file.getDependency(i), depth + 1);
      if (imported == null) {
        absent.add(file.getDependency(i));
        continue;
      }
      if (file.getPublicDependencyList().contains(i)) {
        present.addPublicDependency(imports.size());
      }
      present.addDependency(file.getDependency(i));
      imports.add(imported);
    }
    try {
      return FileDescriptor.buildFrom(present.build(), imports.toArray(FileDescriptor[]::new));
    } catch (DescriptorValidationException | RuntimeException e) {
      throw new IOException(
          "the Protobuf schema is not valid: "
              + Values.shorten(String.valueOf(e.getMessage()), 200)
              + (absent.isEmpty()
                  ? ""
                  : " It imports "
                      + Values.describe(List.copyOf(absent))
                      + ", which it does not include"));
    }
  }
}
