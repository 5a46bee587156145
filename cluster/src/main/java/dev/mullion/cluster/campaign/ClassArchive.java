package dev.mullion.cluster.campaign;

import dev.mullion.cluster.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The classes that a server's first processes have loaded, from which later ones start sooner. */
record ClassArchive(Path folder, String classPath) {
  List<String> jvmOptions() {
    return List.of(
        Files.exists(file())
            ? "-XX:SharedArchiveFile=" + file()
            : "-XX:DumpLoadedClassList=" + folder.resolve("%p.classes"),
        "-Xlog:cds*=off");
  }

  /** Starts to write the archive. Start no server until the process that this returns has ended. */
  Child write() throws IOException {
    Set<String> classes = new LinkedHashSet<>();
    try (Stream<Path> lists = Files.list(folder)) {
      for (Path list : lists.toList()) {
        String text = Files.readString(list);
        // A list is still being written, and newer JDKs number the classes of each.
        text.substring(0, text.lastIndexOf('\n') + 1)
            .lines()
            .filter(line -> !line.contains(" source: "))
            .forEach(line -> classes.add(line.replaceFirst(" id: \\d+", "")));
      }
    }
    Path all = Files.write(folder.resolve("all"), classes);
    List<String> command =
        Child.javaOn(
            classPath,
            "-Xshare:dump",
            "-XX:SharedClassListFile=" + all,
            "-XX:SharedArchiveFile=" + file());
    return new Child(command, Map.of(), folder.resolve("dump.log"));
  }

  private Path file() {
    return folder.resolve("classes.jsa");
  }
}
