package dev.mullion.source.file;

import java.io.IOException;

/** Makes a blank record of each line that begins with a mark, whatever quotes it holds. */
final class CommentFramer implements Framer {
  private final String mark;
  private final Framer records;
  private boolean isComment;

  CommentFramer(String mark, Framer records) {
    this.mark = mark;
    this.records = records;
  }

  @Override
  public boolean next(RecordWindow window) throws IOException {
    isComment = window.begin() && window.startsWith(mark);
    return (isComment ? LINES : records).next(window);
  }

  @Override
  public boolean shorten(RecordWindow window) throws IOException {
    return records.shorten(window);
  }

  @Override
  public boolean sharesLine() {
    return records.sharesLine();
  }

  @Override
  public boolean isBlank(RecordWindow window) throws IOException {
    return isComment || records.isBlank(window);
  }
}
