package dev.mullion.benchmarks.nexmark;

import dev.mullion.benchmarks.harness.BenchmarkSettings;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;

/**
 * Writes the events of an auction site after Nexmark's model. Of each 50 events one is a new
 * person, three are auctions and the rest are bids. Half of the bids go to one hot auction, and
 * three in four bids and listings come from one hot person; those move on as the ids grow.
 *
 * <p>Events are a millisecond apart, so that no query's answer depends on how it breaks a tie.
 */
final class AuctionSite {
  static final String PERSON =
      "id BIGINT, name STRING, email STRING, city STRING, state STRING, ts TIMESTAMP(3), extra STRING";
  static final String AUCTION =
      "id BIGINT, item STRING, description STRING, opening BIGINT, reserve BIGINT, ts TIMESTAMP(3), expires TIMESTAMP(3), seller BIGINT, category BIGINT, extra STRING";
  static final String BID =
      "auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING, ts TIMESTAMP(3), extra STRING";
  static final String SIDE = "code BIGINT, label STRING";

  private static final long FULL_EVENTS = 5_000_000;

  /** Several, since Flink reads a file with one reader. */
  private static final int FILES = 4;

  private static final int CYCLE = 50;
  private static final int AUCTIONS_PER_CYCLE = 3;
  private static final int OPEN_AUCTIONS = 100;
  private static final int ACTIVE_PEOPLE = 1_000;

  /** An event may name one of this many ids that are still to come. */
  private static final int LEAD = 10;

  private static final int FIRST_ID = 1_000;
  private static final int CHANNELS = 10_000;
  private static final int SIDE_ROWS = 10_000;
  private static final List<String> HOT_CHANNELS = List.of("Search", "Social", "Email", "App");
  private static final List<String> STATES = List.of("AZ", "CA", "ID", "OR", "WA", "WY");
  private static final long START = Instant.parse("2024-05-06T07:30:00Z").toEpochMilli();
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS").withZone(ZoneOffset.UTC);

  private final SplittableRandom random = new SplittableRandom(1);

  private AuctionSite() {}

  static long events(BenchmarkSettings settings) {
    return Math.max(1, settings.scaled(FULL_EVENTS) / (FILES * CYCLE)) * FILES * CYCLE;
  }

  /** It has a folder of CSV files for each table. */
  static Path folder(BenchmarkSettings settings) {
    return settings.workFolder().resolve("nexmark-" + events(settings));
  }

  /** Writes the files, unless an earlier run has. */
  static void prepare(BenchmarkSettings settings) throws IOException {
    if (Files.exists(folder(settings))) {
      return;
    }
    Path partial = Path.of(folder(settings) + ".partial");
    AuctionSite site = new AuctionSite();
    long share = events(settings) / FILES;
    for (int part = 0; part < FILES; part++) {
      try (Writer people = open(partial, "person", part, PERSON);
          Writer auctions = open(partial, "auction", part, AUCTION);
          Writer bids = open(partial, "bid", part, BID)) {
        for (long event = share * part; event < share * (part + 1); event++) {
          if (event % CYCLE == 0) {
            people.write(site.person(event));
          } else if (event % CYCLE <= AUCTIONS_PER_CYCLE) {
            auctions.write(site.auction(event));
          } else {
            bids.write(site.bid(event));
          }
        }
      }
    }
    try (Writer side = open(partial, "side", 0, SIDE)) {
      for (int code = 0; code < SIDE_ROWS; code++) {
        side.write(line(code, site.letters(8)));
      }
    }
    Files.move(partial, folder(settings));
  }

  private static Writer open(Path root, String table, int part, String columns) throws IOException {
    Path folder = Files.createDirectories(root.resolve(table));
    Writer out = Files.newBufferedWriter(folder.resolve("part-" + part + ".csv"));
    // Flink's CSV format has no header, but passes over a comment.
    out.write("#" + columns.replaceAll(" [A-Z][^,]*", "").replace(" ", "") + "\n");
    return out;
  }

  private String person(long event) {
    return line(
        FIRST_ID + event / CYCLE,
        letters(5) + " " + letters(7),
        letters(7) + "@example.com",
        letters(8),
        STATES.get(random.nextInt(STATES.size())),
        time(event),
        letters(130));
  }

  private String auction(long event) {
    long opening = price();
    long usualLength = OPEN_AUCTIONS * CYCLE / AUCTIONS_PER_CYCLE;
    return line(
        FIRST_ID + lastAuction(event),
        letters(12),
        letters(50),
        opening,
        opening + price(),
        time(event),
        time(event + 1 + random.nextLong(2 * usualLength)),
        somePerson(event, 0),
        10 + random.nextInt(5),
        letters(360));
  }

  private String bid(long event) {
    long last = lastAuction(event);
    long auction =
        random.nextBoolean() ? last / OPEN_AUCTIONS * OPEN_AUCTIONS : recent(last, OPEN_AUCTIONS);
    int number = random.nextInt(CHANNELS);
    boolean hot = random.nextBoolean();
    String link =
        "https://example.com/%s/%s/%s/item?query=1".formatted(letters(4), letters(4), letters(4));
    return line(
        FIRST_ID + auction,
        somePerson(event, 1),
        price(),
        hot ? HOT_CHANNELS.get(number % HOT_CHANNELS.size()) : "channel-" + number,
        hot || number % 10 == 0 ? link : link + "&channel_id=" + number,
        time(event),
        letters(60));
  }

  private static long lastAuction(long event) {
    return event / CYCLE * AUCTIONS_PER_CYCLE + Math.min(event % CYCLE, AUCTIONS_PER_CYCLE) - 1;
  }

  /** The hot seller and the hot bidder differ by {@code offset}. */
  private long somePerson(long event, int offset) {
    long last = event / CYCLE;
    return FIRST_ID
        + (random.nextInt(4) > 0 ? last / 100 * 100 + offset : recent(last, ACTIVE_PEOPLE));
  }

  private long recent(long last, int active) {
    return random.nextLong(Math.max(0, last - active), last + LEAD);
  }

  /** In cents, spread evenly over six powers of ten. */
  private long price() {
    return Math.round(100 * StrictMath.pow(10, 6 * random.nextDouble()));
  }

  private static String time(long event) {
    return TIME.format(Instant.ofEpochMilli(START + event));
  }

  private String letters(int count) {
    char[] letters = new char[count];
    for (int i = 0; i < count; i++) {
      letters[i] = (char) ('a' + random.nextInt(26));
    }
    return new String(letters);
  }

  private static String line(Object... cells) {
    StringJoiner line = new StringJoiner(",", "", "\n");
    for (Object cell : cells) {
      line.add(cell.toString());
    }
    return line.toString();
  }
}
