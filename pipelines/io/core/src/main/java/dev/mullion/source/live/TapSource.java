package dev.mullion.source.live;

import dev.mullion.source.read.SourceSplit;
import java.io.Serializable;

/** Format 1: a split of a live source. Its marks have not changed. */
final class TapSource implements Serializable {
  private static final long serialVersionUID = 1;

  private final String name;
  private final int share;
  private final int shares;

  TapSource(String name, int share, int shares) {
    this.name = name;
    this.share = share;
    this.shares = shares;
  }

  private Object readResolve() {
    return new SourceSplit(name, share, shares);
  }
}
