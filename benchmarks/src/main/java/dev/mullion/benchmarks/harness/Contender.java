package dev.mullion.benchmarks.harness;

/** One engine doing one job. */
public interface Contender {
  String name();

  /** Equal for the contenders of a workload whose results must agree. */
  Object question();

  /** Measures one run from outside, by starting the processes that it needs. */
  Measurement measure(Trial run) throws Exception;

  /** Does the part of a run that belongs in the JVM that {@link Trial#fork} starts. */
  void runHere(Trial run) throws Exception;
}
