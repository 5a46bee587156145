package dev.mullion.cluster.campaign;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.containsInAnyOrder;
import static org.hamcrest.Matchers.is;
import static org.hamcrest.Matchers.not;

import dev.mullion.cluster.campaign.Fault.Kind;
import java.util.EnumSet;
import java.util.List;
import org.junit.Test;

public class FaultTest {
  @Test
  public void theSeedDecidesTheSchedule() {
    assertThat(Fault.schedule(1, 100), is(Fault.schedule(1, 100)));
    assertThat(kinds(1, 100), is(not(kinds(2, 100))));
  }

  @Test
  public void eightFaultsHaveEachKindButTheSecondOutage() {
    Object[] wanted = EnumSet.complementOf(EnumSet.of(Kind.BROKER_OUTAGE)).toArray();
    for (int seed = 0; seed < 50; seed++) {
      assertThat(kinds(seed, 8), containsInAnyOrder(wanted));
    }
  }

  @Test
  public void aHundredHaveEveryKindAndAQuarterStrikeDuringARecovery() {
    for (int seed = 0; seed < 50; seed++) {
      List<Fault> faults = Fault.schedule(seed, 100);
      List<Kind> overlapping =
          faults.stream().filter(Fault::duringRecovery).map(Fault::kind).toList();
      assertThat(EnumSet.copyOf(kinds(seed, 100)), is(EnumSet.allOf(Kind.class)));
      assertThat(overlapping.size(), is(25));
      assertThat(overlapping.contains(Kind.RESCALE), is(false));
      assertThat(faults.get(0).duringRecovery(), is(false));
    }
  }

  private static List<Kind> kinds(long seed, int count) {
    return Fault.schedule(seed, count).stream().map(Fault::kind).toList();
  }
}
