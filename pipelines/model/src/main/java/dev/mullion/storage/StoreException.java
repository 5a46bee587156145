package dev.mullion.storage;

import java.io.IOException;

/** An object store failed or refused. The message holds no credential, and there is no cause. */
public final class StoreException extends IOException {
  private static final long serialVersionUID = 1;

  private final boolean mayPass;

  public StoreException(String problem, boolean mayPass) {
    super(problem);
    this.mayPass = mayPass;
  }

  /** Whether the store is only away or busy, so that a later attempt may succeed. */
  public boolean mayPass() {
    return mayPass;
  }
}
