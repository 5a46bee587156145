package dev.mullion.transforms.store;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/** One key's {@link Page}s in a {@link PageStore}, weighed apart so that the key can go alone. */
@Internal
public final class Pages {
  /** A guess at the heap that a page takes, until its encoded size is known. */
  private static final int NEW_PAGE_WEIGHT = 3_000;

  private final PageStore store;
  private long pageWeight;
  private long derivedWeight;

  public Pages(PageStore store) {
    this.store = store;
  }

  /** A guess at the heap that the objects decoded from {@code encodedBytes} take. */
  public static int weightOf(int encodedBytes) {
    return (int) Math.min(400 + 6L * encodedBytes, Integer.MAX_VALUE);
  }

  long newId() {
    return store.newId();
  }

  /** Returns the stored bytes of {@code page}, for it to fill itself from. */
  ByteSource load(Page page) {
    byte[] bytes = store.load(page.id);
    page.stored = true;
    weigh(page, weightOf(bytes.length));
    return new ByteSource(bytes);
  }

  void markChanged(Page page) {
    page.cold = false;
    if (!page.changed) {
      page.changed = true;
      page.owner = this;
      store.noteChanged(page);
      weigh(page, Math.max(page.weight, NEW_PAGE_WEIGHT));
    }
  }

  void written(Page page, int encodedBytes) {
    weigh(page, weightOf(encodedBytes));
    page.changed = false;
    page.stored = true;
    if (page.cold) {
      release(page);
    }
  }

  /** Takes a page that will not be needed soon out of memory, at the commit if it has changed. */
  void release(Page page) {
    page.cold = true;
    if (!page.changed) {
      page.unload();
      weigh(page, 0);
    }
  }

  /** Deletes a page, which is passed too if it is in memory. */
  void delete(long id, @Nullable Page loaded) {
    if (loaded == null || loaded.stored) {
      store.remove(id);
    }
    if (loaded != null) {
      if (loaded.changed) {
        store.noteDeleted();
      }
      loaded.changed = false;
      weigh(loaded, 0);
    }
  }

  /** A guess at the heap that the key's pages in memory take. */
  long pageWeight() {
    return pageWeight;
  }

  /** Counts heap that the key takes, or gives back, for what is worked out and never stored. */
  void addDerivedWeight(long bytes) {
    derivedWeight += bytes;
    store.addWeight(bytes);
  }

  /** Notes that the key has left memory, with none of its pages waiting to be written. */
  public void forget() {
    store.addWeight(-pageWeight - derivedWeight);
    pageWeight = derivedWeight = 0;
  }

  private void weigh(Page page, int newWeight) {
    pageWeight += newWeight - page.weight;
    store.addWeight(newWeight - page.weight);
    page.weight = newWeight;
  }
}
