package dev.mullion.transforms.store;

/** A bounded part of a key's state with a cell of its own, so that it is rewritten alone. */
abstract class Page {
  final long id;
  boolean changed;

  /** Whether to leave memory once it is written. */
  boolean cold;

  boolean stored;
  int weight;

  @SuppressWarnings("NullAway.Init") // Set when the page changes, and read only when it is written.
  Pages owner;

  Page(long id) {
    this.id = id;
  }

  abstract void write(ByteSink out);

  /** Lets go of the contents, which state holds. Only a page that can be loaded anew does. */
  void unload() {}
}
