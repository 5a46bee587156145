package dev.mullion.time;

import dev.mullion.row.Values;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneRules;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Gives an abbreviation such as {@code CEST} its offset. The JDK's own parser picks one of the
 * regions that use a name, which reads India's {@code IST} as Iceland's.
 */
final class ZoneNames {
  /** A word that may name a zone, as the names of months and days may not. */
  static final String WORD =
      "(?!(?:jan|feb|mar|march|apr|april|may|june?|july?|aug|sept?|oct|nov|dec"
          + "|mon|tues?|wed|thu|thurs?|fri|sat|sun)(?![a-z]))[a-z]{3,5}(?![a-z/_])";

  private static final Map<String, ZoneId> ONE_MEANING =
      byName(
          "-10 HST",
          "-09 AKST HDT",
          "-08 AKDT",
          "-07 MST PDT",
          "-06 MDT",
          "-05 EST COT PET",
          "-04 EDT",
          "-03:30 NST",
          "-03 ADT ART BRT",
          "-02:30 NDT",
          "Z UTC GMT WET",
          "+01 CET MET MEZ WAT WEST",
          "+02 CEST MEST MESZ EET CAT SAST",
          "+03 EEST EAT IDT TRT",
          "Europe/Moscow MSK",
          "+05 PKT",
          "+05:45 NPT",
          "+07 WIB ICT",
          "+08 AWST HKT SGT MYT PHT WITA",
          "+09 JST KST WIT",
          "+09:30 ACST",
          "+10 AEST CHST",
          "+10:30 ACDT",
          "+11 AEDT",
          "+12 NZST",
          "+13 NZDT");

  /** Far enough apart, in days, that one of them falls in each season. */
  private static final int[] NEARBY_DAYS = {0, -1, 1, -91, 91, -182, 182};

  private ZoneNames() {}

  static boolean isKnown(String name, ZoneId zone) {
    String upper = name.toUpperCase(Locale.ROOT);
    return ONE_MEANING.containsKey(upper)
        || upper.equals("PST")
        || isNameOf(zone, upper, false)
        || isNameOf(zone, upper, true);
  }

  /** What {@code name} means beside the time {@code local}, for a source in {@code zone}. */
  static ZoneId meaning(String name, LocalDateTime local, ZoneId zone) throws BadTimeException {
    String upper = name.toUpperCase(Locale.ROOT);
    ZoneId meant = ONE_MEANING.get(upper);
    if (meant == null) {
      meant = meaningIn(zone, upper, local);
    }
    if (meant != null) {
      return meant;
    }
    // Manila has a PST too, but the standards for mail and HTTP give the name to North America.
    if (upper.equals("PST")) {
      return ZoneOffset.ofHours(-8);
    }
    throw new BadTimeException(
        "names the zone %s, which has several meanings or none; give the time a zone that uses it, as in time: {field: ts, zone: Asia/Kolkata} for IST, or a format with the name in quotes"
            .formatted(Values.describe(name)));
  }

  /**
   * The offset that a full name such as {@code Eastern Standard Time} in the {@code text} states.
   * The JDK's parser finds a region for such a name, and forgets the season.
   */
  static ZoneId inNamedSeason(ZoneId region, LocalDateTime local, String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    // The parser gives the summer times of Britain and Ireland to Iceland, which has none.
    for (ZoneId zone : List.of(region, ZoneId.of("Europe/London"), ZoneId.of("Europe/Dublin"))) {
      for (boolean summer : new boolean[] {true, false}) {
        String name =
            TimeZone.getTimeZone(zone).getDisplayName(summer, TimeZone.LONG, Locale.ENGLISH);
        if (lower.contains(name.toLowerCase(Locale.ROOT))) {
          ZoneOffset offset = offsetIn(zone, summer, local);
          return offset == null ? zone : offset;
        }
      }
    }
    return region;
  }

  private static @Nullable ZoneOffset meaningIn(ZoneId zone, String name, LocalDateTime local) {
    if (isNameOf(zone, name, false)) {
      return offsetIn(zone, false, local);
    }
    return isNameOf(zone, name, true) ? offsetIn(zone, true, local) : null;
  }

  private static @Nullable ZoneOffset offsetIn(ZoneId zone, boolean summer, LocalDateTime local) {
    ZoneRules rules = zone.getRules();
    Instant about = local.atZone(zone).toInstant();
    if (!summer) {
      return rules.getStandardOffset(about);
    }
    // The JDK has a summer name even for a zone that has no summer time.
    for (int days : NEARBY_DAYS) {
      Instant nearby = about.plus(days, ChronoUnit.DAYS);
      if (rules.isDaylightSavings(nearby)) {
        return rules.getOffset(nearby);
      }
    }
    return null;
  }

  private static boolean isNameOf(ZoneId zone, String name, boolean summer) {
    // The JDK knows Bangladesh Standard Time only as BDT.
    return (!summer && name.equals("BST") && zone.getId().equals("Asia/Dhaka"))
        || TimeZone.getTimeZone(zone)
            .getDisplayName(summer, TimeZone.SHORT, Locale.US)
            .equalsIgnoreCase(name);
  }

  /** Each line is a zone, and then its names. */
  private static Map<String, ZoneId> byName(String... lines) {
    Map<String, ZoneId> zones = new HashMap<>();
    for (String line : lines) {
      String[] words = line.split(" ", -1);
      for (int i = 1; i < words.length; i++) {
        zones.put(words[i], ZoneId.of(words[0]));
      }
    }
    return Map.copyOf(zones);
  }
}
