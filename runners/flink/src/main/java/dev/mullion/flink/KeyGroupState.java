package dev.mullion.flink;

import static java.util.Objects.requireNonNull;

import dev.mullion.sink.reconcile.StateTable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;

/** A {@link ReconcileOperator}'s state. Each key group's is under the lowest integer in it. */
final class KeyGroupState {
  private final CheckpointableKeyedStateBackend<Integer> backend;
  private final Map<Integer, Integer> keys = new HashMap<>();
  private final ValueState<String> mark;

  KeyGroupState(CheckpointableKeyedStateBackend<Integer> backend, int allGroups) throws Exception {
    this.backend = backend;
    for (int key = 0; keys.size() < groups().getNumberOfKeyGroups(); key++) {
      int group = KeyGroupRangeAssignment.assignToKeyGroup(key, allGroups);
      if (groups().contains(group)) {
        keys.putIfAbsent(group, key);
      }
    }
    mark =
        backend.getPartitionedState(
            VoidNamespace.INSTANCE,
            VoidNamespaceSerializer.INSTANCE,
            new ValueStateDescriptor<>("mark", StringSerializer.INSTANCE));
  }

  KeyGroupRange groups() {
    return backend.getKeyGroupRange();
  }

  Map<Integer, JournalMark> marks() {
    Map<Integer, JournalMark> marks = new HashMap<>();
    for (int group : groups()) {
      String text = in(group, mark::value);
      if (text != null) {
        marks.put(group, JournalMark.parse(text));
      }
    }
    return marks;
  }

  void setMarks(JournalMark reached) {
    for (int group : groups()) {
      change(group, () -> mark.update(reached.text()));
    }
  }

  StateTable table(String name, int group) {
    var map =
        new MapStateDescriptor<>(
            name, StringSerializer.INSTANCE, BytePrimitiveArraySerializer.INSTANCE);
    return new Table(
        requireNonNull(
            in(
                group,
                () ->
                    backend.getPartitionedState(
                        VoidNamespace.INSTANCE, VoidNamespaceSerializer.INSTANCE, map))),
        group);
  }

  private interface Change {
    void make() throws Exception;
  }

  private void change(int group, Change change) {
    in(
        group,
        () -> {
          change.make();
          return true;
        });
  }

  private <T> @Nullable T in(int group, Callable<T> access) {
    backend.setCurrentKey(keys.get(group));
    try {
      return access.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new FlinkRuntimeException(e);
    }
  }

  private final class Table implements StateTable {
    private final MapState<String, byte[]> map;
    private final int group;

    Table(MapState<String, byte[]> map, int group) {
      this.map = map;
      this.group = group;
    }

    @Override
    public byte @Nullable [] get(String id) {
      return in(group, () -> map.get(id));
    }

    @Override
    public void put(String id, byte[] value) {
      change(group, () -> map.put(id, value));
    }

    @Override
    public void remove(String id) {
      change(group, () -> map.remove(id));
    }

    @Override
    public void revise(BiFunction<String, byte[], byte @Nullable []> revision) {
      change(
          group,
          () -> {
            for (Iterator<Map.Entry<String, byte[]>> all = map.iterator(); all.hasNext(); ) {
              Map.Entry<String, byte[]> entry = all.next();
              byte[] revised = revision.apply(entry.getKey(), entry.getValue());
              if (revised == null) {
                all.remove();
              } else if (revised != entry.getValue()) {
                entry.setValue(revised);
              }
            }
          });
    }
  }
}
