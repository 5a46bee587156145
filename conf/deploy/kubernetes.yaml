# One job in Flink's application mode. Build its image with
#
#   FROM flink:1.20.3-java17
#   COPY mullion-job.jar orders.yaml /opt/mullion/
#
# and put the store's credentials and the job's ${env:...} values in a Secret named orders.
apiVersion: v1
kind: ConfigMap
metadata:
  name: orders
data:
  ENABLE_BUILT_IN_PLUGINS: flink-s3-fs-presto-1.20.3.jar
  FLINK_PROPERTIES: |
    jobmanager.rpc.address: orders-jobmanager
    blob.server.port: 6124
    jobmanager.memory.process.size: 1600m
    taskmanager.memory.process.size: 4g
    taskmanager.numberOfTaskSlots: 2
    parallelism.default: 4
    execution.attached: true
    metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
    metrics.reporter.prom.port: 9249
    metrics.reporter.prom.filterLabelValueCharacters: false
---
apiVersion: v1
kind: Service
metadata:
  name: orders-jobmanager
spec:
  selector: {app: orders, role: jobmanager}
  ports:
    - {name: rpc, port: 6123}
    - {name: blobs, port: 6124}
    - {name: rest, port: 8081}
---
# Flink's ports have no password, and the job graph holds the job's secrets.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: orders
spec:
  podSelector:
    matchLabels: {app: orders}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app: orders}
    - ports:
        - {port: 9249}
---
# A JobManager that starts again goes on from the job's newest checkpoint in the folder.
apiVersion: batch/v1
kind: Job
metadata:
  name: orders-jobmanager
spec:
  backoffLimit: 1000
  podReplacementPolicy: Failed
  template:
    metadata:
      labels: {app: orders, role: jobmanager}
    spec:
      restartPolicy: OnFailure
      containers:
        - name: jobmanager
          image: registry.example.com/orders:1
          args:
            - standalone-job
            - --job-classname
            - dev.mullion.flink.JobJarMain
            - --jars
            - file:///opt/mullion/mullion-job.jar
            - --
            - run
            - /opt/mullion/orders.yaml
            - --jobName=orders
            - --stateBackendStoragePath=s3://bucket/orders
          envFrom:
            - configMapRef: {name: orders}
            - secretRef: {name: orders}
          ports:
            - {name: metrics, containerPort: 9249}
          resources:
            requests: {cpu: 500m, memory: 1600Mi}
            limits: {memory: 1600Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders-taskmanager
spec:
  replicas: 2
  selector:
    matchLabels: {app: orders, role: taskmanager}
  template:
    metadata:
      labels: {app: orders, role: taskmanager}
    spec:
      containers:
        - name: taskmanager
          image: registry.example.com/orders:1
          args: [taskmanager]
          envFrom:
            - configMapRef: {name: orders}
            - secretRef: {name: orders}
          ports:
            - {name: metrics, containerPort: 9249}
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi}
