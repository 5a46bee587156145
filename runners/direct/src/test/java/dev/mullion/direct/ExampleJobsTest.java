package dev.mullion.direct;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.endsWith;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.matchesPattern;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;

/** Runs each job of conf/jobs on its sample. */
public class ExampleJobsTest {
  @Rule public final JobFolder folder = new JobFolder();

  private static String path(String job) {
    return "../../conf/jobs/" + job + ".yaml";
  }

  private static List<String> rowsOf(String job) {
    return Outcome.of("run", path(job)).rows();
  }

  private static List<String> lastColumn(List<String> rows) {
    return rows.stream().map(row -> row.substring(row.lastIndexOf(' ') + 1)).toList();
  }

  @Test
  public void demo() {
    assertThat(
        rowsOf("demo"),
        contains(
            "ann 09:00:00 09:01:00 3 22.80",
            "bo 09:00:00 09:01:00 2 10.40",
            "cy 09:00:00 09:01:00 1 41.00",
            "bo 09:01:00 09:02:00 1 5.75",
            "cy 09:01:00 09:02:00 1 19.99",
            "dee 09:01:00 09:02:00 1 60.00",
            "ann 09:02:00 09:03:00 1 9.90"));
  }

  @Test
  public void ordersPerMinute() throws IOException {
    Outcome run = Outcome.of("run", path("orders-per-minute"), "--set", "out=" + folder.getRoot());
    assertThat(
        run.rows(), contains("09:00:00 09:01:00 5", "09:01:00 09:02:00 3", "09:02:00 09:03:00 1"));
    assertThat(
        Outcome.values(folder.read("late-orders.jsonl")),
        contains(containsString("per_minute late 09:00:52 09:01:16 ")));
  }

  @Test
  public void spendPerUser() {
    List<String> rows = rowsOf("spend-per-user");
    assertThat(rows, hasSize(26));
    assertThat(
        rows.stream().filter(row -> row.startsWith("bo ")).toList(),
        contains(
            "bo 08:59:50 09:00:20 8.00",
            "bo 09:00:00 09:00:30 8.00",
            "bo 09:00:10 09:00:40 8.00",
            "bo 09:00:30 09:01:00 2.40",
            "bo 09:00:40 09:01:10 8.15",
            "bo 09:00:50 09:01:20 8.15",
            "bo 09:01:00 09:01:30 5.75"));
  }

  @Test
  public void failureRate() {
    assertThat(
        lastColumn(rowsOf("failure-rate")),
        contains(
            "0.000 0.000 0.250 0.200 0.167 0.400 0.400 0.250 0.250 0.333 0.000 0.000 0.000"
                .split(" ")));
  }

  @Test
  public void latency() {
    assertThat(
        rowsOf("latency"),
        contains(
            "cart 09:00:00 09:05:00 24 1900",
            "search 09:00:00 09:05:00 57.5 80",
            "cart 09:05:00 09:10:00 19 19",
            "search 09:05:00 09:10:00 252.5 410"));
  }

  @Test
  public void visits() {
    assertThat(
        rowsOf("visits"),
        contains(
            "bo 09:04:00 09:34:00 1 /sale /sale",
            "ann 09:00:00 09:55:00 3 / /cart",
            "bo 09:50:00 10:35:00 2 / /hats",
            "ann 11:30:00 12:00:00 1 /orders /orders"));
  }

  @Test
  public void everyHundredOrders() throws IOException {
    List<String> amounts =
        folder
            .run(
                """
                sources: {orders: {generate: {count: 250, rate: 10, disorder: 2s}}}
                steps: {amounts: {from: orders, select: [amount]}}
                """)
            .rows();
    assertThat(
        rowsOf("every-100-orders"),
        contains(
            endsWith(" 100 " + sum(amounts.subList(0, 100)) + " true"),
            endsWith(" 100 " + sum(amounts.subList(100, 200)) + " true"),
            endsWith(" 50 " + sum(amounts.subList(200, 250)) + " false")));
  }

  private static BigDecimal sum(List<String> numbers) {
    return numbers.stream().map(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  @Test
  public void cardSpend() {
    // The payment at 09:20 arrives after the one at 09:30, which was answered without it.
    assertThat(
        rowsOf("card-spend"),
        contains(
            "2025-03-10 08:00:00 0042 20.00 20.00 20.00 20.00",
            "2025-03-11 12:00:00 0042 35.50 35.50 35.50 55.50",
            "2025-03-12 09:00:00 0042 10.00 10.00 45.50 65.50",
            "2025-03-12 09:10:00 0777 99.00 99.00 99.00 99.00",
            "2025-03-12 09:20:00 0042 300.00 310.00 345.50 365.50",
            "2025-03-12 09:30:00 0042 4.50 14.50 50.00 70.00",
            "2025-03-13 09:00:00 0042 8.00 8.00 322.50 358.00"));
  }

  @Test
  public void wordCount() {
    assertThat(
        rowsOf("word-count"),
        containsInAnyOrder(
            "the 1", "sun 1", "is 1", "up 1", "the 2", "window 1", "is 2", "open 1"));
  }

  @Test
  public void activeUsers() {
    assertThat(
        rowsOf("active-users").stream().map(row -> row.replace("2025-03-12 ", "")).toList(),
        contains(
            "09:00:00 ann / 1 09:00:00",
            "09:04:00 bo /sale 1 09:04:00",
            "09:10:00 ann /shoes 2 09:00:00",
            "09:25:00 ann /cart 3 09:00:00",
            "09:50:00 bo / 2 09:04:00",
            "10:05:00 bo /hats 3 09:04:00",
            "11:30:00 ann /orders 1 11:30:00"));
  }

  @Test
  public void sessionTimeout() {
    assertThat(
        rowsOf("session-timeout"),
        contains(
            "bo 09:04:00 09:04:00 09:34:00",
            "ann 09:00:00 09:25:00 09:55:00",
            "bo 09:50:00 10:05:00 10:35:00",
            "ann 11:30:00 11:30:00 12:00:00"));
  }

  @Test
  public void spikeAlert() {
    assertThat(rowsOf("spike-alert"), contains("09:04:00 09:05:00 9 2"));
  }

  @Test
  public void ordersByRegion() {
    String day = " 2025-03-12T00:00:00+01:00 2025-03-13T00:00:00+01:00 ";
    assertThat(
        rowsOf("orders-by-region"),
        contains("null" + day + "1 60.00", "north" + day + "6 93.69", "south" + day + "3 16.15"));
  }

  @Test
  public void priceAtPayment() {
    assertThat(lastColumn(rowsOf("price-at-payment")), contains("11.80", "12.00", "20.80", "null"));
  }

  @Test
  public void guessedPasswords() {
    assertThat(rowsOf("guessed-passwords"), contains("user-1 09:00:00 09:00:40 4 192.0.2.9"));
  }

  @Test
  public void funnel() {
    assertThat(rowsOf("funnel"), contains("00:00:00 00:00:00 2 1 0"));
  }

  @Test
  public void dayOverDay() {
    assertThat(lastColumn(rowsOf("day-over-day")), contains("null", "10", "-15"));
  }

  @Test
  public void leaderboard() {
    assertThat(
        rowsOf("leaderboard").stream().filter(row -> row.contains("on_time")).toList(),
        contains(matchesPattern("cy .* 60.99 .* 1"), matchesPattern("dee .* 60.00 .* 2")));
  }

  @Test
  public void unshippedOrders() {
    assertThat(rowsOf("unshipped-orders"), contains("1007 cy 19.99", "1009 dee 60.00"));
  }
}
