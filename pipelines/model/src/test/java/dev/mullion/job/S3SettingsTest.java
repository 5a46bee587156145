package dev.mullion.job;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.not;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.storage.S3Store;
import dev.mullion.storage.StoragePath;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.Test;

public class S3SettingsTest {
  @Test
  public void aPathHasTheStoreOfItsJob() {
    StoragePath path =
        path("{s3: {endpoint: 'http://store:9000', region: north}, file: 's3://lake/a/b@c.csv'}");

    assertEquals(new S3Store("http://store:9000", "north"), path.store());
    assertEquals(List.of("lake", "a/b@c.csv"), List.of(path.bucket(), path.key()));
    assertEquals(S3Store.DEFAULT, path("file: s3://lake/a").store());
  }

  @Test
  public void mistakesAreNamedAndCredentialsAreNotRepeated() {
    Map.of(
            "file: s3://id:hunter2@lake/a", "must not hold credentials",
            "file: s3://id:x/hunter2@lake/a", "must not hold credentials",
            "{s3: {endpoint: 'http://id:hunter2@store'}, file: 's3://lake/a'}",
                "must not hold credentials",
            "{s3: {secret_key: hunter2}, file: 's3://lake/a'}", "does not belong in a job file",
            "{s3: {endpoint: 'store:9000'}, file: 's3://lake/a'}", "must be a URL",
            "file: s3://store:9000/lake/a", "must begin with a bucket's name",
            "file: s3://lake/a/../b", "has . or .. as a folder",
            "file: s3a://lake/a", "begins with s3://")
        .forEach(
            (yaml, problem) -> {
              String message = assertThrows(JobException.class, () -> path(yaml)).getMessage();
              assertThat(message, containsString(problem));
              assertThat(message, not(containsString("hunter2")));
            });
  }

  private static StoragePath path(String yaml) {
    Parameters none = new Parameters(Map.of(), name -> null);
    return YamlFile.parse(yaml, Path.of("job.yaml"), none).settings().require("file").storagePath();
  }
}
