package dev.mullion.kafkaio;

import dev.mullion.transforms.watermark.ClockLimits;
import dev.mullion.transforms.watermark.PeekedPartition;
import dev.mullion.transforms.watermark.TopicWatermark;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;

/**
 * Looks at the whole topic for one reader's policies, on a thread of its own so that reading never
 * waits. KafkaIO never closes a policy, so the thread and its clients end when nobody has asked for
 * a few seconds, and the next question starts them again.
 */
final class OffsetSurveyor {
  private static final long LINGER_MILLIS = 5_000;

  /**
   * What one partition's policy wants to know.
   *
   * @param stuckAt an offset at which KafkaIO gives no record, though the partition goes on
   */
  record Question(int partition, boolean wantsHeads, OptionalLong stuckAt) {}

  /**
   * The topic at a moment after the question, by the partitions' numbers.
   *
   * @param heads read before the ends, if any policy wanted them
   * @param nextRecords where each partition that was stuck has its next readable record, or ends
   */
  record Answer(
      Map<Integer, Long> beginnings,
      Map<Integer, Long> ends,
      Map<Integer, TopicWatermark.Head> heads,
      Map<Integer, TopicView.Next> nextRecords) {}

  private record Asked(Question question, CompletableFuture<Answer> answer) {}

  private final TopicAccess<?, ?> access;
  private final ClockLimits limits;
  private final List<TopicPartition> numbered = new ArrayList<>();
  private final Map<TopicPartition, Integer> numbers = new HashMap<>();
  private final Map<TopicPartition, PeekedPartition> peeked = new HashMap<>();
  private final Map<TopicPartition, Long> beginnings = new HashMap<>();
  private final List<Asked> waiting = new ArrayList<>();
  private boolean running;

  OffsetSurveyor(TopicAccess<?, ?> access, ClockLimits limits) {
    this.access = access;
    this.limits = limits;
  }

  /** The rules know a partition by one number, and a read may have several topics. */
  synchronized int numberOf(TopicPartition partition) {
    return numbers.computeIfAbsent(
        partition,
        absent -> {
          numbered.add(absent);
          return numbered.size() - 1;
        });
  }

  private synchronized TopicPartition partitionOf(int number) {
    return numbered.get(number);
  }

  synchronized CompletableFuture<Answer> ask(Question question) {
    Asked asked = new Asked(question, new CompletableFuture<>());
    waiting.add(asked);
    notifyAll();
    if (!running) {
      running = true;
      Thread thread = new Thread(this::answerWhileAsked, "mullion-kafkaio-offsets");
      thread.setDaemon(true);
      thread.start();
    }
    return asked.answer();
  }

  private void answerWhileAsked() {
    for (List<Asked> asked = take(); !asked.isEmpty(); asked = take()) {
      try (TopicView<?, ?> view = new TopicView<>(access)) {
        for (; !asked.isEmpty(); asked = take()) {
          Answer answer = survey(view, asked.stream().map(Asked::question).toList());
          asked.forEach(each -> each.answer().complete(answer));
        }
        return;
      } catch (RuntimeException e) {
        if (asked.isEmpty()) {
          return;
        }
        asked.forEach(each -> each.answer().completeExceptionally(e));
      }
    }
  }

  /** All the questions so far, which share a survey. None means that the thread is to end. */
  private synchronized List<Asked> take() {
    long until = System.nanoTime() + LINGER_MILLIS * 1_000_000;
    try {
      while (waiting.isEmpty() && System.nanoTime() - until < 0) {
        wait(LINGER_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    List<Asked> all = List.copyOf(waiting);
    waiting.clear();
    running = !all.isEmpty();
    return all;
  }

  private Answer survey(TopicView<?, ?> view, List<Question> questions) {
    Set<TopicPartition> partitions = new HashSet<>(view.partitions());
    Map<TopicPartition, Long> stuck = new HashMap<>();
    for (Question question : questions) {
      TopicPartition own = partitionOf(question.partition());
      partitions.add(own);
      question.stuckAt().ifPresent(offset -> stuck.put(own, offset));
    }
    if (!beginnings.keySet().containsAll(partitions)) {
      beginnings.putAll(view.beginnings(partitions));
    }
    Map<TopicPartition, TopicWatermark.Head> heads =
        questions.stream().anyMatch(Question::wantsHeads) ? heads(view, partitions) : Map.of();
    Map<TopicPartition, TopicView.Next> next = view.nextRecords(stuck);
    return new Answer(
        byNumber(beginnings), byNumber(view.ends(partitions)), byNumber(heads), byNumber(next));
  }

  private Map<TopicPartition, TopicWatermark.Head> heads(
      TopicView<?, ?> view, Collection<TopicPartition> partitions) {
    long now = System.currentTimeMillis();
    Map<TopicPartition, Long> ends = view.readableEnds(partitions);
    Map<TopicPartition, Long> from = new HashMap<>();
    ends.forEach(
        (each, end) ->
            from.put(
                each,
                Math.max(peeked(each, now).unseenFrom(end), beginnings.getOrDefault(each, 0L))));
    Map<TopicPartition, List<Long>> times = view.times(from, ends);
    Map<TopicPartition, TopicWatermark.Head> heads = new HashMap<>();
    ends.forEach(
        (each, end) ->
            heads.put(
                each, peeked(each, now).headAfter(times.getOrDefault(each, List.of()), end, now)));
    return heads;
  }

  private PeekedPartition peeked(TopicPartition partition, long now) {
    return peeked.computeIfAbsent(partition, absent -> new PeekedPartition(limits, now));
  }

  private <T> Map<Integer, T> byNumber(Map<TopicPartition, T> values) {
    Map<Integer, T> renumbered = new HashMap<>();
    values.forEach((partition, value) -> renumbered.put(numberOf(partition), value));
    return renumbered;
  }
}
