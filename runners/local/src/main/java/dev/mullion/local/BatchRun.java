package dev.mullion.local;

import static java.util.Objects.requireNonNull;

import dev.mullion.local.Graph.Kind;
import dev.mullion.local.Graph.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.beam.sdk.io.BoundedSource;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.WindowedValues;

/**
 * Runs a batch stage by stage. A stage is a source or a stateful step with all that follows it up
 * to the next shuffles. Its splits or shards are shared out between the threads, so a thread holds
 * the state of one shard at a time.
 */
final class BatchRun {
  /** A second thread must first copy the stage's functions, which less work would not repay. */
  private static final long BYTES_PER_THREAD = 512 << 10;

  private final RunContext run;
  private final Map<Node, Shuffle> shuffles = new HashMap<>();
  private final Map<Node, Groups> groups = new HashMap<>();

  /** What one thread does with a split or a shard. */
  private interface Work<T> {
    void doOne(T task) throws Exception;
  }

  /** Makes a thread's work, which sends its output through {@code worker}. */
  private interface WorkMaker<T> {
    Work<T> make(Worker worker);
  }

  BatchRun(RunContext run) {
    this.run = run;
    AtomicLong room = new AtomicLong(run.limits().shuffleBytes());
    for (Node node : run.graph().nodes()) {
      if (node.kind == Kind.SHARDS) {
        shuffles.put(node, new Shuffle(run.spill(), room));
      } else if (node.kind == Kind.GROUP) {
        groups.put(node, new Groups(node));
      }
    }
  }

  void run() throws Exception {
    try {
      runStages();
    } finally {
      shuffles.values().forEach(Shuffle::close);
    }
  }

  private void runStages() throws Exception {
    for (Node node : run.graph().nodes()) {
      switch (node.kind) {
        case IMPULSE ->
            stage(
                node,
                List.of(WindowedValues.valueInGlobalWindow(new byte[0])),
                1,
                worker -> worker.output()::accept);
        case GROUP ->
            stage(
                node,
                List.of(requireNonNull(groups.get(node))),
                1,
                worker -> all -> all.drainInto(worker.output()));
        case BOUNDED_READ -> read(node);
        case SHARDS -> shards(node);
        case UNION, FUNCTION, UNBOUNDED_READ -> {}
      }
    }
  }

  private void read(Node node) throws Exception {
    BoundedSource<?> source = node.boundedSource();
    int threads = run.limits().threads();
    long share = Math.max(1, source.getEstimatedSizeBytes(run.options()) / threads);
    List<BoundedSource<?>> splits = List.copyOf(source.split(share, run.options()));
    stage(
        node,
        splits,
        threads,
        worker ->
            split -> {
              try (SourceReader reader =
                  new SourceReader(split.createReader(run.options()), worker.output())) {
                while (reader.emitNext()) {
                  run.stopIfFailed();
                }
              }
            });
  }

  private void shards(Node node) throws InterruptedException {
    Shuffle shuffle = requireNonNull(shuffles.get(node));
    int threads =
        (int) Math.min(run.limits().statefulThreads(), 1 + shuffle.bytes() / BYTES_PER_THREAD);
    List<CellStore> stores = new ArrayList<>();
    try {
      stage(
          node,
          shuffle.shards(),
          threads,
          worker -> {
            CellStore store = new CellStore(run.spill(), run.limits().stateBytes() / threads);
            stores.add(store);
            ShardOperator step =
                new ShardOperator(
                    node,
                    run.functions().get(node, worker.number),
                    store,
                    worker.connections,
                    run.options());
            worker.operators.add(0, step);
            return blocks -> {
              blocks.drainInto(step);
              step.endShards();
            };
          });
    } finally {
      stores.forEach(CellStore::close);
      shuffle.close();
    }
  }

  private <T> void stage(Node root, List<T> tasks, int mostThreads, WorkMaker<T> maker)
      throws InterruptedException {
    Queue<T> waiting = new ConcurrentLinkedQueue<>(tasks);
    List<Thread> threads = new ArrayList<>();
    for (int number = 0; number < Math.min(mostThreads, tasks.size()); number++) {
      Worker worker = new Worker(root, number);
      Work<T> work = maker.make(worker);
      threads.add(new Thread(() -> worker.work(waiting, work), "mullion-worker-" + number));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
    run.stopIfFailed();
  }

  /** One thread's operators for the stage that begins at a node. */
  private final class Worker {
    final Connections connections = new Connections();
    final List<LocalOperator> operators = new ArrayList<>();
    final int number;
    private final Node root;

    Worker(Node root, int number) {
      this.root = root;
      this.number = number;
      Set<PCollection<?>> fed = new HashSet<>(root.outputs.values());
      for (Node node : run.graph().nodes()) {
        if (node.inputs.stream().noneMatch(fed::contains)) {
          continue;
        }
        if (node.kind == Kind.SHARDS) {
          Shuffle shuffle = requireNonNull(shuffles.get(node));
          connections.connect(node, shuffle);
        } else if (node.kind == Kind.GROUP) {
          connections.connect(node, requireNonNull(groups.get(node))::add);
        } else {
          LocalOperator operator = run.stateless(node, number, connections);
          connections.connect(node, operator);
          operators.add(operator);
          fed.addAll(node.outputs.values());
        }
      }
    }

    LocalOperator output() {
      return connections.into(root.onlyOutput());
    }

    /** All of a thread's tasks are one bundle, so that it combines as much as it can. */
    <T> void work(Queue<T> waiting, Work<T> work) {
      run.countAs(number);
      try {
        for (T task = waiting.poll(); task != null; task = waiting.poll()) {
          run.stopIfFailed();
          work.doOne(task);
        }
        operators.forEach(LocalOperator::finishBundle);
      } catch (Throwable failure) {
        run.fail(failure);
      }
    }
  }
}
