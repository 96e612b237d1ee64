# An ordinary Job that opts in by one label. It gets the default queue, a TTL and a KaiwoJob that mirrors its phase.
apiVersion: batch/v1
kind: Job
metadata:
  name: native
  labels:
    kaiwo.silogen.ai/managed: "true"
spec:
  template:
    spec:
      containers:
        - name: main
          image: busybox:1.36
          command: [echo, hello]
