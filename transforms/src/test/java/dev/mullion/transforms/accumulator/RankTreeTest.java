package dev.mullion.transforms.accumulator;

import static org.hamcrest.MatcherAssert.assertThat;
import static org.hamcrest.Matchers.is;

import java.math.BigDecimal;
import java.util.stream.IntStream;
import org.junit.Test;

public class RankTreeTest {
  /** An unbalanced tree would overflow the stack here. */
  @Test
  public void theRankTreeStaysShallowOnSortedInput() {
    var numbers = new Numbers();
    IntStream.range(0, 200_000).forEach(i -> numbers.add(BigDecimal.valueOf(i), null));
    var tree = new RankTree();
    tree.merge(numbers);
    assertThat(tree.at(123_456), is(BigDecimal.valueOf(123_456)));
    tree.remove(numbers);
    assertThat(tree.size(), is(0L));
  }
}
