package dev.mullion.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.beam.sdk.util.ReleaseInfo;
import org.apache.commons.io.IOUtils;
import picocli.CommandLine.IVersionProvider;

/** Answers {@code --version}. */
final class Version implements IVersionProvider {
  @Override
  public String[] getVersion() throws IOException {
    String own = IOUtils.toString(Version.class.getResource("version.txt"), StandardCharsets.UTF_8);
    String beam = ReleaseInfo.getReleaseInfo().getSdkVersion();
    return new String[] {"Mullion " + own.strip() + ", on Apache Beam " + beam};
  }
}
