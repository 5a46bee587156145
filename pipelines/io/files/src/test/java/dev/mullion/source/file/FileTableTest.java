package dev.mullion.source.file;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.stringContainsInOrder;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import dev.mullion.job.JobException;
import dev.mullion.job.RunException;
import dev.mullion.row.Key;
import dev.mullion.row.KeyFields;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import org.apache.beam.sdk.util.SerializableUtils;
import org.junit.Rule;
import org.junit.Test;

public class FileTableTest {
  private static final KeyFields ID = KeyFields.of(List.of("id"));

  @Rule public final SampleFiles files = new SampleFiles();

  @Test
  public void identicalRowsAreOneAndNullKeysAreLeftOut() throws IOException {
    FileTable table = table("t.csv", "Users\nID;name\n1;a\n1;a\n;b\n;c\n2;d\n");
    assertEquals(List.of("ID", "name"), table.fields(List.of("id")));
    assertEquals(Set.of(Key.of("1"), Key.of("2")), table.load(ID, List.of()).keySet());
  }

  @Test
  public void aWorkersCopyReadsTheFileAsItIsNow() throws IOException {
    FileTable copy = SerializableUtils.clone(table("t.csv", "id,name\n1,a\n"));
    files.write("t.csv", "id,name\n1,b\n");
    assertEquals("b", copy.load(ID, List.of()).get(Key.of("1")).get("name"));
  }

  @Test
  public void aJsonTableHasTheFieldsOfAllItsRows() throws IOException {
    FileTable table = table("t.jsonl", "{\"id\":1,\"a\":1}\n{\"id\":2,\"b\":1}\n");
    assertEquals(List.of("id", "a", "b"), table.fields(List.of("id")));
    assertThrows(JobException.class, () -> table.fields(List.of("name")));
  }

  @Test
  public void differingRowsAndUnreadableRowsAreErrors() throws IOException {
    FileTable differing = table("t.csv", "id,name\n1,ann\n1,bob\n");
    assertThat(
        assertThrows(RunException.class, () -> differing.load(ID, List.of())).getMessage(),
        stringContainsInOrder("t.csv:3", "ann", "bob"));
    FileTable ragged = table("t.csv", "id,name\n1\n");
    assertThat(
        assertThrows(RunException.class, () -> ragged.load(ID, List.of())).getMessage(),
        containsString("t.csv:2"));
  }

  private FileTable table(String name, String text) throws IOException {
    files.write(name, text);
    return new FileTable(files.settings("{file: " + name + "}"), ZoneOffset.UTC);
  }
}
