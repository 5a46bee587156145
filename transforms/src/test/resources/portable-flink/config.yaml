rest.bind-address: 127.0.0.1
rest.address: 127.0.0.1
jobmanager.bind-host: 127.0.0.1
taskmanager.bind-host: 127.0.0.1
# Each move of a test waits for the one before it to cross several shuffles.
execution.buffer-timeout.interval: 0ms
