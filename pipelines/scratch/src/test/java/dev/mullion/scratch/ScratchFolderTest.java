package dev.mullion.scratch;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class ScratchFolderTest {
  @Rule public final TemporaryFolder parent = new TemporaryFolder();

  /** Another run, which holds a folder until its standard input ends. */
  public static final class Holder {
    private Holder() {}

    public static void main(String[] args) throws IOException {
      try (ScratchFolder folder = ScratchFolder.in(Path.of(args[0]))) {
        Files.writeString(Files.createDirectory(folder.path().resolve("a")).resolve("b"), "rows");
        System.out.println(folder.path());
        System.in.readAllBytes();
      }
    }
  }

  @Test
  public void aKilledRunsFolderIsSweptAndARunningOnesIsNot() throws Exception {
    Path root = parent.getRoot().toPath();
    try (ScratchFolder first = ScratchFolder.in(root)) {
      // Looking at the first one's lock from this process would release it.
      ScratchFolder.in(root).close();
      Process other =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-cp",
                  System.getProperty("java.class.path"),
                  Holder.class.getName(),
                  root.toString())
              .start();
      try {
        Path held = Path.of(other.inputReader(StandardCharsets.UTF_8).readLine());
        ScratchFolder.in(root).close();
        assertTrue(Files.exists(first.path()));
        assertTrue(Files.exists(held.resolve("a/b")));
        other.destroyForcibly().waitFor();
        assertTrue(Files.exists(held));
        ScratchFolder.in(root).close();
        assertFalse(Files.exists(held));
      } finally {
        other.destroyForcibly();
      }
    }
    try (Stream<Path> left = Files.list(root)) {
      assertEquals(List.of(), left.toList());
    }
  }

  @Test
  public void sweepingFollowsNoLinkAndTakesNothingThatARunDidNotMake() throws IOException {
    Path root = parent.newFolder("out").toPath();
    Path precious = parent.newFolder("precious").toPath();
    Files.createFile(precious.resolve(".lock"));
    Files.createSymbolicLink(root.resolve(".mullion-scratch-link"), precious);
    Path dead = Files.createDirectory(root.resolve(".mullion-scratch-dead"));
    Files.createFile(dead.resolve(".lock"));
    Files.createSymbolicLink(Files.createDirectory(dead.resolve("a")).resolve("link"), precious);
    Path lockless = Files.createDirectory(root.resolve(".mullion-scratch-mine"));
    Files.createFile(lockless.resolve("notes"));

    ScratchFolder.in(root).close();

    assertFalse(Files.exists(dead));
    assertTrue(Files.exists(precious.resolve(".lock")));
    assertTrue(Files.exists(lockless.resolve("notes")));
  }
}
