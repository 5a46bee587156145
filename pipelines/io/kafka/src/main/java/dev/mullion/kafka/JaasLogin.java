package dev.mullion.kafka;

import dev.mullion.job.Expanded;
import dev.mullion.job.Secret;
import dev.mullion.job.Setting;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;

/**
 * Reads {@code sasl.jaas.config}. A value from outside the job file that stands for an option's
 * value is escaped, so that Kafka reads exactly that text, whatever quotes it holds.
 */
final class JaasLogin {
  private static final char UNQUOTED = 0;

  private final StringBuilder config = new StringBuilder();
  private char quote = UNQUOTED;
  private boolean escaped;
  private boolean afterEquals;

  private JaasLogin() {}

  static Secret read(Setting setting) {
    JaasLogin login = new JaasLogin();
    setting.expanded().stretches().forEach(login::add);
    String config = login.config.toString();
    try {
      JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, new Password(config)));
    } catch (IllegalArgumentException | KafkaException | SecurityException e) {
      // Kafka's own message quotes the word at which it stopped, which may be part of a password.
      throw setting.error(
          setting.name()
              + " is not one login that Kafka allows; write it as MODULE required username=\"...\""
              + " password=\"${env:NAME}\"; with the semicolon, and with a \\ before any other \" or \\");
    }
    return new Secret(config, setting.toString());
  }

  private void add(Expanded.Stretch stretch) {
    String text = stretch.text();
    if (stretch.from() == Expanded.From.FILE) {
      addSyntax(text);
    } else if (quote != UNQUOTED) {
      config.append(escape(text));
    } else if (afterEquals && !isQuotedWhole(text)) {
      addSyntax('"' + escape(text) + '"');
    } else {
      addSyntax(text);
    }
  }

  private void addSyntax(String text) {
    config.append(text);
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (quote == UNQUOTED) {
        quote = c == '"' || c == '\'' ? c : UNQUOTED;
        afterEquals = c == '=' || (afterEquals && Character.isWhitespace(c));
      } else if (c == quote && !escaped) {
        quote = UNQUOTED;
      } else {
        escaped = c == '\\' && !escaped;
      }
    }
  }

  private static boolean isQuotedWhole(String text) {
    return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"");
  }

  private static String escape(String text) {
    return text.replaceAll("[\\\\\"']", "\\\\$0").replace("\n", "\\n").replace("\r", "\\r");
  }
}
