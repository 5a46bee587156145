package dev.mullion.cluster.audit;

import static dev.mullion.cluster.audit.WindowOracle.idSum;
import static dev.mullion.cluster.audit.WindowOracle.ids;
import static dev.mullion.cluster.audit.WindowOracle.last;
import static dev.mullion.cluster.audit.WindowOracle.runsBetweenSilences;
import static java.time.Instant.ofEpochMilli;
import static java.util.stream.Collectors.groupingBy;

import java.util.List;

/** The steps of campaign-job.yaml that are not windows, by searching all of a key's events. */
final class EventOracle {
  private EventOracle() {}

  static Expected trailed(Taken taken) {
    Expected rows = new Expected("id", "n_3s id_sum_3s");
    for (List<Event> events : taken.byUser()) {
      for (Event event : events) {
        List<Event> range = between(events, event.time() - 3_000, event.time());
        rows.add(event.id(), range.size(), idSum(range));
      }
    }
    return rows;
  }

  /** A till's events are in one partition, so they arrive in the same order in every attempt. */
  static Expected instant(Taken taken) {
    Expected rows = new Expected("id", "n_3s id_sum_3s");
    for (List<Event> events : taken.events().stream().collect(groupingBy(Event::till)).values()) {
      for (int i = 0; i < events.size(); i++) {
        Event event = events.get(i);
        List<Event> range = between(events.subList(0, i + 1), event.time() - 3_000, event.time());
        rows.add(event.id(), range.size(), idSum(range));
      }
    }
    return rows;
  }

  static Expected running(Taken taken) {
    Expected rows = new Expected("id", "n id_sum");
    for (List<Event> run : runsBetweenSilences(taken, 2_000)) {
      for (int i = 0; i < run.size(); i++) {
        rows.add(run.get(i).id(), i + 1, idSum(run.subList(0, i + 1)));
      }
    }
    return rows;
  }

  static Expected deduped(Taken taken) {
    Expected rows = new Expected("id", "user");
    for (List<Event> events : taken.byUser()) {
      long keepFrom = Long.MIN_VALUE;
      for (Event event : events) {
        if (event.time() >= keepFrom) {
          rows.add(event.id(), event.user());
          keepFrom = event.time() + 2_000;
        }
      }
    }
    return rows;
  }

  static Expected silences(Taken taken) {
    Expected rows = new Expected("user last_seen", "first_seen timed_out_at");
    for (List<Event> run : runsBetweenSilences(taken, 1_505)) {
      rows.add(
          last(run).user(),
          ofEpochMilli(last(run).time()),
          ofEpochMilli(run.get(0).time()),
          ofEpochMilli(last(run).time() + 1_505));
    }
    return rows;
  }

  static Expected paired(Taken taken) {
    Expected rows = new Expected("id payments_id", "payments_amount");
    for (List<Event> events : taken.byUser()) {
      List<Event> payments = ofKind(events, "payment");
      for (Event order : ofKind(events, "order")) {
        List<Event> near = between(payments, order.time(), order.time() + 2_000);
        near.forEach(payment -> rows.add(order.id(), payment.id(), payment.amount()));
        if (near.isEmpty()) {
          rows.add(order.id(), null, null);
        }
      }
    }
    return rows;
  }

  static Expected priced(Taken taken) {
    Expected rows = new Expected("id", "payments_id");
    for (List<Event> events : taken.byUser()) {
      List<Event> payments = ofKind(events, "payment");
      for (Event order : ofKind(events, "order")) {
        List<Event> before = between(payments, order.time() - 5_000, order.time());
        rows.add(order.id(), before.isEmpty() ? null : last(before).id());
      }
    }
    return rows;
  }

  /** The pattern {@code small+ large}. */
  static Expected matched(Taken taken) {
    Expected rows = new Expected("closing", "taken");
    for (List<Event> events : taken.byUser()) {
      int start = 0;
      while (start < events.size()) {
        int end = start;
        while (end < events.size() && events.get(end).amount() < 50) {
          end++;
        }
        if (end > start
            && end < events.size()
            && events.get(end).amount() >= 60
            && events.get(end).time() - events.get(start).time() <= 3_000) {
          rows.add(events.get(end).id(), ids(events.subList(start, end + 1)));
          start = end;
        }
        start++;
      }
    }
    return rows;
  }

  static Expected alerts(Taken taken) {
    Expected rows = new Expected("id alert", "since");
    for (List<Event> run : runsBetweenSilences(taken, 3_005)) {
      boolean holds = false;
      boolean firing = false;
      long since = 0;
      for (Event event : run) {
        since = holds ? since : event.time();
        holds = event.amount() >= 40;
        if (firing ? !holds : holds && event.time() - since >= 500) {
          firing = !firing;
          rows.add(event.id(), firing ? "firing" : "resolved", ofEpochMilli(since));
        }
      }
      if (firing) {
        rows.add(last(run).id(), "resolved", ofEpochMilli(since));
      }
    }
    return rows;
  }

  private static List<Event> ofKind(List<Event> events, String kind) {
    return events.stream().filter(event -> event.kind().equals(kind)).toList();
  }

  private static List<Event> between(List<Event> events, long first, long last) {
    return events.stream().filter(event -> first <= event.time() && event.time() <= last).toList();
  }
}
