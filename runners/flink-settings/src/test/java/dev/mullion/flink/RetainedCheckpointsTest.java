package dev.mullion.flink;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.endsWith;
import static org.hamcrest.Matchers.is;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.local.LocalFileSystem;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class RetainedCheckpointsTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void theNewestCompleteOneIsFoundThoughAnOlderGoesDuringTheListing() throws IOException {
    complete("chk-9");
    complete("chk-10");
    folder.newFolder("chk-11");
    folder.newFolder("shared");
    LocalFileSystem deleting =
        new LocalFileSystem() {
          private boolean deleted;

          @Override
          public FileStatus[] listStatus(Path path) throws IOException {
            if (!deleted) {
              deleted = true;
              throw new FileNotFoundException("chk-8");
            }
            return super.listStatus(path);
          }
        };

    assertThat(
        RetainedCheckpoints.latest(Path.fromLocalFile(folder.getRoot()), deleting).orElseThrow(),
        endsWith("/chk-10"));
  }

  @Test
  public void aJobWithoutAFolderHasNone() throws IOException {
    Path missing = Path.fromLocalFile(new File(folder.getRoot(), "job"));

    assertThat(RetainedCheckpoints.latest(missing), is(Optional.empty()));
  }

  private void complete(String name) throws IOException {
    Files.createFile(folder.newFolder(name).toPath().resolve("_metadata"));
  }
}
