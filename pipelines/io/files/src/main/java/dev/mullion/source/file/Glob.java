package dev.mullion.source.file;

import com.google.re2j.Pattern;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.PatternSyntaxException;

/**
 * Matches relative paths as the JDK's globs do, but in linear time: theirs take years over a dozen
 * wildcards. As in a shell, two stars and a slash may also match no folder at all.
 */
final class Glob {
  private static final int LONGEST = 4_096;
  private static final java.util.regex.Pattern PART =
      java.util.regex.Pattern.compile("(?s)\\*\\*/?|\\\\.|\\[[^]]*]|.");

  private final Pattern pattern;

  /** Throws {@link PatternSyntaxException} if {@code glob} is not one. */
  Glob(String glob) {
    if (glob.length() > LONGEST) {
      throw new PatternSyntaxException("a glob has at most 4,096 characters", glob, LONGEST);
    }
    // The JDK says what is wrong with a glob; its matcher is not used.
    var unused = FileSystems.getDefault().getPathMatcher("glob:" + glob);
    StringBuilder regex = new StringBuilder();
    boolean inBraces = false;
    for (String part : PART.matcher(glob).results().map(MatchResult::group).toList()) {
      regex.append(
          switch (part) {
            case "**/" -> "(?:.*/)?";
            case "**" -> ".*";
            case "*" -> "[^/]*";
            case "?" -> "[^/]";
            case "{" -> "(?:";
            case "," -> inBraces ? "|" : ",";
            case "}" -> inBraces ? ")" : "\\}";
            default ->
                part.startsWith("[")
                    ? oneOf(part.substring(1, part.length() - 1))
                    : Pattern.quote(part.startsWith("\\") ? part.substring(1) : part);
          });
      inBraces = part.equals("{") || (inBraces && !part.equals("}"));
    }
    try {
      pattern = Pattern.compile(regex.toString(), Pattern.DOTALL);
    } catch (com.google.re2j.PatternSyntaxException e) {
      throw new PatternSyntaxException(e.getDescription(), glob, -1);
    }
  }

  boolean matches(Path relative) {
    return matches(relative.toString());
  }

  boolean matches(String relative) {
    return pattern.matches(relative);
  }

  private static String oneOf(String members) {
    boolean negated = members.startsWith("!");
    String listed = Pattern.quote(members.substring(negated ? 1 : 0));
    return negated ? "[^/" + listed.replaceFirst("^-", "\\\\-") + "]" : "[" + listed + "]";
  }
}
