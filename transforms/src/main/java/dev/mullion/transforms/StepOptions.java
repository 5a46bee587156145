package dev.mullion.transforms;

import org.apache.beam.sdk.transforms.display.DisplayData;

/** The settings that every stateful operation has. {@link Stateful} says what each means. */
record StepOptions(int shards, boolean processingTime, String namespace, String label) {
  static final StepOptions DEFAULTS = new StepOptions(PerKey.DEFAULT_SHARDS, false, "mullion", "");

  StepOptions {
    if (shards < 1 || shards > PerKey.MAX_SHARDS) {
      throw new IllegalArgumentException(
          "shards (%d) must be from 1 to %d".formatted(shards, PerKey.MAX_SHARDS));
    }
  }

  StepOptions withShards(int newShards) {
    return new StepOptions(newShards, processingTime, namespace, label);
  }

  StepOptions inProcessingTime() {
    return new StepOptions(shards, true, namespace, label);
  }

  StepOptions withNamespace(String newNamespace) {
    return new StepOptions(shards, processingTime, newNamespace, label);
  }

  StepOptions withLabel(String newLabel) {
    return new StepOptions(shards, processingTime, namespace, newLabel);
  }

  void show(DisplayData.Builder display) {
    display
        .add(DisplayData.item("shards", shards))
        .addIfNotDefault(DisplayData.item("processingTime", processingTime), false)
        .addIfNotDefault(DisplayData.item("metricsNamespace", namespace), DEFAULTS.namespace)
        .addIfNotDefault(DisplayData.item("stateLabel", label), "");
  }
}
