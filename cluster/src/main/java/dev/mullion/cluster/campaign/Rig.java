package dev.mullion.cluster.campaign;

import dev.mullion.cluster.Broker;
import dev.mullion.cluster.Postgres;

/** The servers that the job reads from and writes to. */
record Rig(Broker broker, Postgres database, String password, Receiver receiver) {}
