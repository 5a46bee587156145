package dev.mullion.transforms.engine;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/**
 * The heap that all steps and slots of a process may fill with decoded state and send buffers.
 *
 * <p>A {@link Lease} is busy while its owner's thread works on it, and then only that thread can
 * shrink it. An idle one holds nothing but copies of committed state, and any thread may trim it.
 *
 * <p>Shards are called in turn, so evicting the least recent would always evict the next one. Those
 * above an even share are trimmed instead, and only one that has missed many turns goes whole.
 */
@Internal
public final class MemoryBudget {
  /** The system property that sets the process's budget, in MiB. */
  public static final String PROPERTY = "mullion.cacheMegabytes";

  private static final int HEAP_SHARE = 4;

  /** A busy lease reports again when it has grown by the limit divided by this. */
  private static final int STEPS = 64;

  /** A lease that was not used while each of the others was used this often has fallen silent. */
  private static final int SILENT_TURNS = 64;

  /** The heap is the process's, and a runner gives its functions nothing else in common. */
  private static @Nullable MemoryBudget ofProcess;

  private final long limit;
  private final Set<Account> busy = new HashSet<>();

  /** The least recently used first. */
  private final Set<Account> idle = new LinkedHashSet<>();

  private final ReferenceQueue<Lease> abandoned = new ReferenceQueue<>();
  private long busyBytes;
  private long idleBytes;
  private long turn;

  public MemoryBudget(long limit) {
    this.limit = limit;
  }

  /** A quarter of the heap, unless {@link #PROPERTY} says otherwise. */
  public static synchronized MemoryBudget ofProcess() {
    if (ofProcess == null) {
      ofProcess =
          new MemoryBudget(limitOf(System.getProperty(PROPERTY), Runtime.getRuntime().maxMemory()));
    }
    return ofProcess;
  }

  static long limitOf(@Nullable String stated, long heap) {
    if (stated == null) {
      return heap / HEAP_SHARE;
    }
    long megabytes = stated.matches("\\d{1,9}") ? Long.parseLong(stated) : 0;
    if (megabytes < 1 || megabytes > heap >> 20) {
      throw new IllegalArgumentException(
          "-D%s (%s) must be a whole number from 1 to the heap's %d; leave it out for a quarter of the heap"
              .formatted(PROPERTY, stated, heap >> 20));
    }
    return megabytes << 20;
  }

  /** The bytes that all leases last reported. */
  public synchronized long used() {
    return busyBytes + idleBytes;
  }

  /** Opens a lease that is always busy. */
  Lease lease() {
    return lease(bytes -> bytes);
  }

  /**
   * Opens a busy lease.
   *
   * @param trimmer shrinks what an idle lease holds to at most so many bytes, and returns its size
   */
  synchronized Lease lease(LongUnaryOperator trimmer) {
    for (Reference<?> gone = abandoned.poll(); gone != null; gone = abandoned.poll()) {
      close((Account) gone);
    }
    Lease lease = new Lease(trimmer);
    busy.add(lease.account);
    return lease;
  }

  private synchronized void resume(Account account) {
    close(account);
    busy.add(account);
    busyBytes += account.bytes;
  }

  private synchronized long resize(Account account, long bytes) {
    busyBytes += bytes - account.bytes;
    account.bytes = bytes;
    // Work comes before the cache, but takes no more than half of the budget from it.
    trimIdle(Math.min(used() - limit, idleBytes - limit / 2));
    long excess = used() - limit;
    long next = bytes + limit / STEPS;
    return excess <= 0 ? next : Math.max(bytes - excess, Math.min(next, limit / 2 / busy.size()));
  }

  private synchronized void rest(Account account, long bytes) {
    close(account);
    account.bytes = bytes;
    account.lastTurn = ++turn;
    idle.add(account);
    idleBytes += bytes;
    // An eighth stays free, or each call's new keys would push out other shards' proven ones.
    long room = limit - limit / 8;
    evictSilent(room);
    long excess = used() - room;
    if (excess > 0) {
      trim(account, Math.max(shareAfter(excess), bytes - excess));
      trimIdle(used() - room);
    }
  }

  private void evictSilent(long room) {
    long silentBefore = turn - (long) SILENT_TURNS * idle.size();
    for (Iterator<Account> each = idle.iterator(); used() > room && each.hasNext(); ) {
      Account account = each.next();
      if (account.lastTurn >= silentBefore) {
        return;
      }
      trim(account, 0);
      each.remove();
    }
  }

  private void trimIdle(long excess) {
    if (excess <= 0 || idleBytes == 0) {
      return;
    }
    long share = shareAfter(excess);
    long target = Math.max(0, idleBytes - excess);
    for (Iterator<Account> each = idle.iterator(); idleBytes > target && each.hasNext(); ) {
      Account account = each.next();
      trim(account, Math.max(share, account.bytes - (idleBytes - target)));
    }
  }

  private long shareAfter(long excess) {
    return Math.max(0, idleBytes - excess) / idle.size();
  }

  private void trim(Account account, long bytes) {
    if (account.bytes > bytes) {
      Lease lease = account.get();
      long left = lease == null ? 0 : lease.trimmer.applyAsLong(bytes);
      idleBytes -= account.bytes - left;
      account.bytes = left;
    }
  }

  private synchronized void close(Account account) {
    if (busy.remove(account)) {
      busyBytes -= account.bytes;
    } else if (idle.remove(account)) {
      idleBytes -= account.bytes;
    }
  }

  /** One owner's part of the budget. A lease that its owner drops is given back when collected. */
  final class Lease {
    private final Account account = new Account(this, abandoned);
    private final LongUnaryOperator trimmer;

    private Lease(LongUnaryOperator trimmer) {
      this.trimmer = trimmer;
    }

    /** Makes it busy. Whatever another thread trimmed is visible afterwards. */
    void resume() {
      MemoryBudget.this.resume(account);
    }

    /**
     * Reports a busy lease's size, and returns how large it may be until it reports again. If that
     * is less than {@code bytes}, its owner must shrink it.
     */
    long resize(long bytes) {
      return MemoryBudget.this.resize(account, bytes);
    }

    /** Makes it idle. Its owner must not touch what it holds before {@link #resume}. */
    void rest(long bytes) {
      MemoryBudget.this.rest(account, bytes);
    }

    void close() {
      MemoryBudget.this.close(account);
    }
  }

  /** Weak, since no runner promises a teardown, and a lease leads to its task's whole state. */
  private static final class Account extends WeakReference<Lease> {
    long bytes;
    long lastTurn;

    Account(Lease lease, ReferenceQueue<Lease> queue) {
      super(lease, queue);
    }
  }
}
